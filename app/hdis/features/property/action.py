"""One buyer's properties: adding, reviewing, changing and removing them."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from hdis.features.plan.of_property import TestedProperty, tested
from hdis.features.property import surroundings
from hdis.features.quotes.action import prime_for
from hdis.features.quotes.store import QuoteBook, QuoteRemoval
from hdis.home import Home
from hdis.pipeline import Pipeline
from hdis_services import journey
from hdis_services.journey import (
    calendar_of,
    closing_statement,
    edits,
    offer_sheet,
    parse_cover,
    parse_finding,
    parse_sale,
)
from hdis_services.journey.models.review import Glance, Review
from hdis_services.journey.words.property import about_own_dates, removal, removed_for_good
from hdis_shared.base import clock
from hdis_shared.base.errors import NotFoundError, UserError, nearest, quoted
from hdis_shared.base.frozen import Frozen
from hdis_shared.base.money import given
from hdis_shared.mortgage.quotes import LoanQuote
from hdis_shared.property.loan_quotes import DatedQuote, LoanQuotes
from hdis_shared.property.state import Change, Property
from hdis_shared.property.store import GONE, Dossier, PropertyStore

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
MOST_PROPERTIES = 100  # of one buyer


class Overview(Frozen):
    buyer: str
    sample: bool
    properties: tuple[Review, ...]


class Saved(NamedTuple):
    review: Review
    change: Change | None  # None if nothing changed
    notes: Sequence[str] = ()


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
        dossier = next((d for d in self._samples if d.property.token == token), None) or self._store.dossier(token)
        if dossier.property.buyer != self.buyer:
            raise NotFoundError(GONE)
        return dossier

    def review(self, token: str) -> Review:
        return self.review_of(self.dossier(token))

    def overview(self, names: Sequence[str] = ()) -> Overview:
        """All of them unless some are named."""
        tokens = [self.named(name) for name in dict.fromkeys(names)] or [state.token for state in self.states()]
        reviews = tuple(map(self.review, tokens))
        return Overview(buyer=self.buyer, sample=self.home.settings.sample, properties=reviews)

    def glances(self) -> list[Glance]:
        around = replace(self._around, quotes=self.quotes)
        return [journey.glance(state, around) or self.review(state.token) for state in self.states()]

    def tested(self, review: Review) -> TestedProperty:
        """With the plan's tests at this home's own figures."""
        return tested(review, self.home, self._pipeline)

    def review_of(self, dossier: Dossier, quotes: LoanQuotes | None = None) -> Review:
        around = surroundings.of_home(self.home, self._pipeline, self._around, dossier.property.details, dossier.sales)
        return journey.review(dossier, replace(around, quotes=quotes or self.quotes))

    @cached_property
    def quotes(self) -> LoanQuotes:
        kept = QuoteBook(self.home.settings).for_properties(self.buyer)
        if any(dossier.property.buyer == self.buyer for dossier in self._samples):
            return kept._replace(current=[*kept.current, *journey.sample_quotes(self.today)])
        return kept

    def add(self, name: str, typed: journey.Typed) -> Review:
        name, details = edits.checked_name(name), journey.parse_details(typed)
        if len(self.states()) >= MOST_PROPERTIES:
            raise UserError(f"A buyer can have at most {MOST_PROPERTIES} properties. Remove one first.")
        state = Property(
            id=name,
            buyer=self.buyer,
            token=secrets.token_hex(6),
            name_in_reminders=True,
            details=details,
            history=(Change(at=clock.now(), section="details"),),
        )
        review = self.review_of(Dossier(state))
        self._prepare_to_write(review.token, new=True)
        self._store.add(Dossier(state))
        return review

    def change(self, token: str, edit: edits.Edit, quotes_before: LoanQuotes | None = None) -> Saved:
        self._prepare_to_write(token)
        outcome: list[Saved] = []

        def apply(old: Dossier) -> Dossier:
            before = self.review_of(old, quotes_before)
            new = edit.apply(old, before)
            after = self.review_of(new)
            if edit.must_work and edit.must_work in after.failed:
                raise UserError(after.failed[edit.must_work])
            if new == old and quotes_before in (None, self.quotes):
                outcome.append(Saved(after, None))
                return old
            keys = _changed_keys(before, after)
            change = Change(at=clock.now(), section=edit.section, keys=keys, moved=journey.what_moved(before, after))
            dated = {"history": (*new.property.history, change)}
            notes = [*about_own_dates(before.details, after.details)]
            notes += [removal(each) for each in new.property.removed if each not in old.property.removed]
            gone = len(edits.sales_gone(old.sales, new.sales)) if edit.section == "comparables" else 0
            if gone > edits.MOST_SALES_PUT_BACK:
                notes.append(removed_for_good(gone))
            outcome.append(Saved(after.model_copy(update=dated), change, notes))
            return new._replace(property=new.property.model_copy(update=dated))

        self._store.update(token, apply)
        return outcome[0]

    def add_quotes(self, token: str, quotes: Sequence[LoanQuote], prime: str | None = None) -> Saved:
        """They are kept as the buyer's, so every property of theirs has them."""
        self._prepare_to_write(token)
        dossier, before = self.dossier(token), self.quotes
        own_prime, closing = dossier.property.details.prime, dossier.property.details.closing
        rate = prime_for(quotes, prime, given(before.prime, own_prime))

        def check(after: LoanQuotes) -> None:
            if failed := self.review_of(dossier, after).failed.get("loan"):
                raise UserError(failed)
            self.quotes = after

        # One that is typed in after the closing is still this home's.
        dated = [DatedQuote(quote=quote, entered=min(self.today, closing or self.today)) for quote in quotes]
        QuoteBook(self.home.settings).requote(self.buyer, dated, rate, check)
        return self.change(token, edits.requoted(new_prime=bool(prime)), before)

    def drop_lender(self, token: str, lender: str) -> Saved:
        return self._requote(token, lambda book: book.remove_lender(self.buyer, lender), gone=lender)

    def put_quotes_back(self, token: str, number: int | None = None) -> Saved:
        return self._requote(token, lambda book: book.put_back(self.buyer, number))

    def _requote(self, token: str, write: Callable[[QuoteBook], object], gone: str | None = None) -> Saved:
        self._prepare_to_write(token)
        book, before = QuoteBook(self.home.settings), self.quotes
        write(book)
        self.quotes = book.for_properties(self.buyer)
        return self.change(token, edits.requoted(gone=gone), before)

    @property
    def quote_removals(self) -> list[QuoteRemoval]:
        return QuoteBook(self.home.settings).removals(self.buyer)

    def remove(self, token: str) -> None:
        self._prepare_to_write(token)
        self._store.remove(token)

    @property
    def _samples(self) -> list[Dossier]:
        """Until the first write stores them, so that looking at the sample makes no file."""
        if not self.home.settings.sample or self._store.changes():
            return []
        return journey.sample_dossiers(self.home.buyer_ids()[0], self.today)

    def _prepare_to_write(self, token: str, *, new: bool = False) -> None:
        if not new:
            self.dossier(token)  # refuses another buyer's
        self.home.enrol()
        if samples := self._samples:
            QuoteBook(self.home.settings).requote(samples[0].property.buyer, journey.sample_quotes(self.today))
            self._store.add(*samples)

    @cached_property
    def _pipeline(self) -> Pipeline:
        return self._given_pipeline or self.home.pipeline(self.home.basis())

    @cached_property
    def _around(self) -> journey.Surroundings:
        return surroundings.of_buyer(self.home, self._pipeline, self.buyer, self.today)


def _changed_keys(before: Review, after: Review) -> tuple[str, ...]:
    keys = ["name"] if before.id != after.id else []
    keys += [key for key, value in after.details if value != getattr(before.details, key)]
    implied = {"shares", "community", "segment" if "home_type" in keys else ""}
    return tuple(key for key in keys if key not in implied) or tuple(keys)
