"""One request: who it is about, what it sees, and the ways to answer it."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Annotated, TypeVar
from urllib.parse import quote, urlencode

from fastapi import Depends, Query, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from hdis.home import FAULTS, Home
from hdis.standalone.background import Background
from hdis.web import flash
from hdis.web.headers import document_policy
from hdis.web.menu import MENU, Menu, Page, page_at
from hdis.web.permission import Actor, audience_of, permits, route_for
from hdis.web.plain import SERVER_TROUBLE
from hdis.web.results import Results
from hdis.web.templating import TEMPLATES
from hdis_shared.base.errors import NotEnoughDataError, UserError, cause_of
from hdis_shared.base.text import digest
from hdis_shared.buyers.files import ProfileFile, Roster
from hdis_shared.buyers.profile import Buyer
from hdis_shared.data.health import Data
from hdis_shared.data.series import SEGMENTS, Segment
from hdis_shared.wording.notices import data_warnings, stale_warning

T = TypeVar("T")


class Visit:
    def __init__(
        self,
        request: Request,
        buyer: Annotated[str | None, Query(description="A profile's file name. Left out: the first.")] = None,
    ) -> None:
        self.request = request
        self.asked_for = buyer
        served = request.app.state.settings
        self.actor: Actor = request.state.actor
        self.touring = self.actor.is_owner and not served.sample and request.query_params.get("sample") == "1"
        self.home = Home(replace(served, sample=True, offline=True) if self.touring else served, self.actor.buyer)
        self.results = Results(self.home, request.app.state.cache)
        if request.method == "POST":
            with suppress(UserError):  # a fault of the buyers folder is reported by whatever needs a buyer
                self.home.enrol()
        self.background: Background = Background(self.home) if self.touring else request.app.state.background
        # Read before anything else: a change made while the page is built must still look new to it.
        self.fetching = self.background.downloads.state
        self.trouble = self.background.trouble if self.actor.is_owner else None  # it can be about any buyer
        work = self.fetching.running and self.fetching, self.fetching.error, self.trouble
        self.version = self.home.version(self.roster) + digest(ascii(work).encode())[:8]

    def may(self, path: str, method: str = "GET") -> bool:
        """Whether to offer a link or a button. The guard is what refuses."""
        return self.actor.is_owner or permits(audience_of(route_for(self.request.app, method, path)), self.actor)

    def told(self, message: str | UserError) -> str | UserError:
        """An invited buyer is told of no file on the server, and of no cure that is the owner's to apply."""
        if self.actor.is_owner:
            return message
        text, remedy = (message.cause, message.remedy) if isinstance(message, UserError) else (message, None)
        for file in self.roster:
            text = text.replace(f"{file.path}: ", "").replace(str(file.path), "Your profile")
        settings = self.home.settings
        if any(str(path) in text for path in (settings.root, settings.policy_file) if path):
            return SERVER_TROUBLE
        return UserError(text, remedy) if remedy and remedy.path and self.may(remedy.path) else text

    @cached_property
    def menu(self) -> Menu:
        return {section: [page for page in pages if self.may(page.path)] for section, pages in MENU.items()}

    @cached_property
    def roster(self) -> Roster:
        with suppress(UserError):
            return self.home.roster()
        return Roster()

    @cached_property
    def names(self) -> dict[str, str]:
        """What to call each buyer, by id."""
        return {file.id: file.label for file in self.roster}

    @cached_property
    def whose(self) -> ProfileFile | None:
        """An address names the profile's file. One made before a rename holds what is now the id."""
        named = {file.id: file for file in self.roster} | {file.name: file for file in self.roster}
        return named.get(self.asked_for) if self.asked_for else next(iter(self.roster), None)

    @property
    def file(self) -> ProfileFile:
        return self.whose or self.home.profile_file(self.asked_for)

    @property
    def buyer_id(self) -> str:
        """Known even when the profile is faulty."""
        return self.file.id

    @cached_property
    def buyer(self) -> Buyer:
        return self.file.buyer()

    def buyer_or_default(self) -> Buyer:
        """For what is worth showing even when the profile is faulty."""
        return Buyer(id=self.file.id, profile=self.file.profile)

    @cached_property
    def carried(self) -> dict[str, str]:
        """What every link and form carries, so that a page never turns into someone else's."""
        if not self.actor.is_owner:
            return {}
        return ({"sample": "1"} if self.touring else {}) | ({"buyer": self.whose.name} if self.whose else {})

    def link(self, path: str, **query: object) -> str:
        """An address on this site, for the same buyer unless another's id is given. None leaves a value out."""
        path, mark, place = path.partition("#")
        if "buyer" in query:
            query["buyer"] = next((file.name for file in self.roster if file.id == query["buyer"]), query["buyer"])
        pairs = {name: value for name, value in (self.carried | query).items() if value not in (None, "")}
        return f"{path}{'?' if pairs else ''}{urlencode(pairs, doseq=True)}{mark}{place}"

    @cached_property
    def page(self) -> Page | None:
        """Where this address is in the menu."""
        page = page_at(self.request.url.path)
        return page if page and self.may(page.path) else None

    @cached_property
    def segment(self) -> Segment | None:
        """The kind of home that the address asks for, in place of the buyer's own."""
        return next((each for each in SEGMENTS if each == self.request.query_params.get("segment")), None)

    def link_to(self, page: Page) -> str:
        return self.link(page.path, segment=self.segment if page.any_segment else None)

    def cached(self, work: Callable[..., T], *args: Hashable) -> T:
        """`work(*args)`, kept until the market data, the policy or the day changes. Pass all else that it reads."""
        return self.results.cached(work, *args)

    def render(self, template: str, code: int = 200, /, **context: object) -> HTMLResponse:
        data, said = self._data(None), self.request.app.state.flashes.get(self.request)
        frame = {
            "visit": self,
            "sample": self.home.settings.sample,
            "stale": data and stale_warning(data),
            "flash": said,
            "typed": {},
            "mistakes": {},
        }
        response = HTMLResponse(TEMPLATES.get_template(f"{template}.html").render(frame | context), code)
        if flash.COOKIE in self.request.cookies:
            response.delete_cookie(flash.COOKIE)
        return response

    def record(self) -> str:
        """Record this buyer's decision after a write, if it is due. It gives a sentence only if that failed."""
        try:
            with suppress(NotEnoughDataError):
                if self.whose and not (file := self.home.profile_file(self.whose.id)).error:
                    Results(self.home, self.request.app.state.cache).record(file.buyer())
        except FAULTS as error:
            return f"The call could not be recorded. {cause_of(error)}"
        return ""

    def go(self, path: str, /, **query: object) -> Response:
        return RedirectResponse(self.link(path, **query), 303)

    def done(self, message: str, path: str, /, *, failed: bool = False, **query: object) -> Response:
        """The answer to a write: go to `path`, and say there what happened."""
        response = self.go(path, **query)
        self.request.app.state.flashes.put(response, flash.Flash(message.strip(), "bad" if failed else "good"))
        return response

    def download(self, content: bytes, name: str, media_type: str) -> Response:
        plain = quote(name, safe="")
        named = f'filename="{name}"' if plain == name else f"filename*=utf-8''{plain}"
        return Response(content, media_type=media_type, headers={"Content-Disposition": f"attachment; {named}"})

    def document(self, html: str) -> Response:
        """A page that stands alone, with style sheets of its own."""
        return HTMLResponse(html, headers=document_policy(html))

    def data_warnings(self, segment: Segment | None) -> list[str]:
        data = self._data(segment)
        return data_warnings(data) if data else []

    def _data(self, segment: Segment | None) -> Data | None:
        with suppress(*FAULTS):
            return self.results.market(self.buyer, segment).data
        return None


Visitor = Annotated[Visit, Depends()]
