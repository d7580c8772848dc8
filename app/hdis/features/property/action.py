"""One buyer's properties: adding, reviewing, changing and removing them."""

import secrets
from collections.abc import Sequence
from functools import cached_property

from hdis.features.property import surroundings
from hdis.home import Home
from hdis.pipeline import Pipeline
from hdis_services import journey
from hdis_services.journey import calendar_of, closing_statement, edits, offer_sheet, parse_cover, parse_finding
from hdis_services.journey.models.review import Review
from hdis_services.journey.words.fields import SALE
from hdis_shared.base import clock
from hdis_shared.base.errors import NotFoundError, UserError, nearest
from hdis_shared.base.frozen import Frozen
from hdis_shared.base.text import printable
from hdis_shared.base.user_input import FieldError, quoted
from hdis_shared.property.sales import Sale
from hdis_shared.property.state import Change, Details, Property
from hdis_shared.property.store import Dossier, PropertyStore

__all__ = [
    "Overview",
    "Properties",
    "calendar_of",
    "closing_statement",
    "edits",
    "offer_sheet",
    "owner_of",
    "parse_cover",
    "parse_finding",
    "parse_sale",
]
LONGEST_NAME = 60
MOST_PROPERTIES = 100  # of one buyer


class Overview(Frozen):
    buyer: str
    sample: bool
    properties: tuple[Review, ...]


def parse_sale(typed: journey.Typed) -> Sale:
    return Sale(**journey.parse_fields(SALE, typed))


def owner_of(home: Home, name: str) -> str | None:
    """With no buyer named: the one buyer who has a property of this name, if there is just one."""
    owners = {each.buyer for each in PropertyStore(home.settings).properties() if each.id == name}
    return owners.pop() if len(owners) == 1 else None


class Properties:
    """It can reach no other buyer's."""

    def __init__(self, home: Home, buyer: str | None, pipeline: Pipeline | None = None) -> None:
        self.home, self.today = home, home.today()
        self._store, self._given_pipeline = PropertyStore(home.settings), pipeline
        # A property whose buyer's profile has been deleted can still be seen, and removed.
        self.buyer = buyer if buyer and self._store.properties(buyer) else home.buyer_id(buyer)

    def states(self) -> list[Property]:
        samples = [dossier.property for dossier in self._samples if dossier.property.buyer == self.buyer]
        return samples + self._store.properties(self.buyer)

    def named(self, name: str) -> str:
        """Its token."""
        tokens = {state.id: state.token for state in self.states()}
        if name not in tokens:
            cure = nearest(name, tokens) if tokens else "This buyer has none yet: add one first."
            raise NotFoundError(f"There is no property {quoted(name)}. {cure}")
        return tokens[name]

    def dossier(self, token: str) -> Dossier:
        self._check(token)
        return next((d for d in self._samples if d.property.token == token), None) or self._store.dossier(token)

    def review(self, token: str) -> Review:
        return self.review_of(self.dossier(token))

    def overview(self, names: Sequence[str] = ()) -> Overview:
        """All of them unless some are named."""
        tokens = [self.named(name) for name in dict.fromkeys(names)] or [state.token for state in self.states()]
        return Overview(buyer=self.buyer, sample=self.home.settings.sample, properties=tuple(map(self.review, tokens)))

    def review_of(self, dossier: Dossier) -> Review:
        around = surroundings.of_home(self.home, self._pipeline, self._around, dossier.property.details, dossier.sales)
        return journey.review(dossier, around)

    def add(self, name: str, typed: journey.Typed) -> Review:
        name, details = " ".join(printable(name).split()), journey.parse_details(typed)
        taken = {state.id for state in self.states()}
        if not 0 < len(name) <= LONGEST_NAME:
            raise FieldError({"name": f"Give it a name of up to {LONGEST_NAME} characters, such as its street."})
        if name in taken:
            raise FieldError({"name": f"There is already a property named '{name}'. Change it, or pick another name."})
        if len(taken) >= MOST_PROPERTIES:
            raise UserError(f"A buyer can have at most {MOST_PROPERTIES} properties. Remove one first.")
        added = Change(at=clock.now(), section="details")
        state = Property(id=name, buyer=self.buyer, token=secrets.token_hex(6), details=details, history=(added,))
        review = self.review_of(Dossier(state))
        self._prepare_to_write()
        self._store.add(Dossier(state))
        return review

    def change(self, token: str, edit: edits.Edit) -> tuple[Review, Change | None]:
        """The property afterwards, and what the edit moved. None if it changed nothing."""
        self._check(token)
        self._prepare_to_write()
        outcome: list[tuple[Review, Change | None]] = []

        def apply(old: Dossier) -> Dossier:
            before = self.review_of(old)
            new = edit.apply(old, before)
            after = self.review_of(new)
            if edit.must_work and edit.must_work in after.failed:
                raise UserError(after.failed[edit.must_work])
            if new == old:
                outcome.append((after, None))
                return old
            keys = _changed_keys(before.details, after.details)
            change = Change(at=clock.now(), section=edit.section, keys=keys, moved=journey.what_moved(before, after))
            dated = {"history": (*new.property.history, change)}
            outcome.append((after.model_copy(update=dated), change))
            return new._replace(property=new.property.model_copy(update=dated))

        self._store.update(token, apply)
        return outcome[0]

    def remove(self, token: str) -> None:
        self._check(token)
        self._prepare_to_write()
        self._store.remove(token)

    def _check(self, token: str) -> None:
        if all(state.token != token for state in self.states()):
            raise NotFoundError("There is no such property. It may have been removed.")

    @property
    def _samples(self) -> list[Dossier]:
        """Until the first write stores them, so that looking at the sample makes no file."""
        if not self.home.settings.sample or self._store.changes():
            return []
        return journey.sample_dossiers(self.home.buyer_ids()[0], self.today)

    def _prepare_to_write(self) -> None:
        self.home.enrol()
        if samples := self._samples:
            self._store.add(*samples)

    @cached_property
    def _pipeline(self) -> Pipeline:
        return self._given_pipeline or self.home.pipeline(self.home.basis())

    @cached_property
    def _around(self) -> journey.Surroundings:
        return surroundings.of_buyer(self.home, self._pipeline, self.buyer, self.today)


def _changed_keys(before: Details, after: Details) -> tuple[str, ...]:
    keys = [key for key, value in after if value != getattr(before, key)]
    return tuple(key for key in keys if key != "segment" or "home_type" not in keys)
