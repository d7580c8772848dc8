"""Wires the page together."""

import asyncio
from collections.abc import Collection
from importlib.metadata import version

from fastapi import FastAPI

from hdis import features
from hdis.home import Home
from hdis.standalone.background import Background
from hdis.web import api, gate
from hdis.web.cache import Cache
from hdis.web.flash import Flashes
from hdis.web.guard import RequestGuard
from hdis.web.permission import ANYONE
from hdis.web.problems import explain_failures
from hdis.web.sessions import PasswordCheck
from hdis.web.settings import LOCAL
from hdis.web.static_files import TypedFiles
from hdis.web.templating import add_words
from hdis_shared.base.settings import Settings
from hdis_shared.wording.notices import SYNTHETIC


def create_app(
    settings: Settings, hosts: Collection[str] = LOCAL, *, loopback: bool = True, services: bool = False
) -> FastAPI:
    about = "What the dashboard shows, as JSON. Changes are fractions, and money is in dollars."
    # FastAPI's own documentation pages load their scripts from another site.
    app = FastAPI(
        title="GTA-HDIS",
        version=version("gta-hdis"),
        description=f"{SYNTHETIC} {about}" if settings.sample else about,
        docs_url=None,
        redoc_url=None,
    )
    app.state.settings = settings
    app.state.cache, app.state.flashes, app.state.writing = Cache(512), Flashes(), asyncio.Lock()
    app.state.password_check = PasswordCheck()
    app.state.background = Background(Home(settings), expects_services=services)
    for page in features.modules("page"):
        add_words(getattr(page, "WORDS", {}))
        app.include_router(page.router)
        if hasattr(page, "api"):
            app.include_router(page.api)
    app.include_router(api.router)
    app.include_router(gate.router)
    app.add_api_route("/healthz", healthz, tags=[ANYONE])
    static = TypedFiles()
    static.all_directories.extend(features.folders("static"))
    app.mount("/static", static)
    app.add_middleware(RequestGuard, settings=settings, hosts=hosts, loopback=loopback)
    explain_failures(app)
    return app


async def healthz() -> dict[str, str]:
    """The process answers. It says nothing about the data: `/api/status` does."""
    return {"status": "ok"}
