"""Wires the page together."""

from collections.abc import Collection
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from hdis.home import Home
from hdis.web import api, pages
from hdis.web.guard import LOCAL, Guard
from hdis.web.problems import explain_failures
from hdis.web.results import Results
from hdis_shared.base.settings import Settings
from hdis_shared.wording.notices import SYNTHETIC


def create_app(settings: Settings, hosts: Collection[str] = LOCAL) -> FastAPI:
    about = "What the dashboard shows, as JSON. Read-only. Changes are fractions, and money is in dollars."
    # FastAPI's own documentation pages load their scripts from another site.
    app = FastAPI(
        title="GTA-HDIS",
        version=version("gta-hdis"),
        description=f"{SYNTHETIC} {about}" if settings.sample else about,
        docs_url=None,
        redoc_url=None,
    )
    app.state.results = Results(Home(settings))
    app.include_router(pages.router)
    app.include_router(api.router)
    app.add_api_route("/healthz", healthz)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    app.add_middleware(Guard, hosts=hosts)
    explain_failures(app)
    return app


async def healthz() -> dict[str, str]:
    """The process answers. It says nothing about the data: `/api/status` does."""
    return {"status": "ok"}
