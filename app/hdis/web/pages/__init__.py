"""One module a feature, found by itself.

A module has `router` (from `page_router()`), and may have `api` (from `api_router()`) and `NAV`, a list of `Entry`.
"""
