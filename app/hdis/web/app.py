"""Wires the page together."""

import asyncio
from collections.abc import Collection
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from hdis.home import Home
from hdis.web import api, gate
from hdis.web.cache import Cache
from hdis.web.feature import find_features, menu_of
from hdis.web.flash import Flashes
from hdis.web.guard import LOCAL, Guard
from hdis.web.keeper import Keeper
from hdis.web.problems import explain_failures
from hdis.web.sharing import Sharing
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
    features = find_features()
    app.state.settings, app.state.menu = settings, menu_of(features)
    app.state.cache, app.state.flashes, app.state.writing = Cache(512), Flashes(), asyncio.Lock()
    app.state.door, app.state.keeper = gate.Door(), Keeper(Home(settings), app.state.cache, services=services)
    for feature in features:
        app.include_router(feature.router)
        if hasattr(feature, "api"):
            app.include_router(feature.api)
    app.include_router(api.router)
    app.include_router(gate.router)
    app.add_api_route("/healthz", healthz)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    app.add_middleware(Sharing)
    app.add_middleware(Guard, settings=settings, hosts=hosts, loopback=loopback)
    explain_failures(app)
    return app


async def healthz() -> dict[str, str]:
    """The process answers. It says nothing about the data: `/api/status` does."""
    return {"status": "ok"}
