"""Typed rules. Each adviser works alone, and gives only its own section and its own risks."""
