"""The record of the turn and of the risk models on many markets."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import numpy as np

from hdis.features.record.market_history import MarketHistory
from hdis.features.record.markets.histories import Histories, histories
from hdis.features.record.markets.model import Evidence, EvidenceSource
from hdis.features.record.markets.score import score_markets
from hdis.features.record.markets.stored import board_markets, stored_boards
from hdis.features.record.markets.table import MOST_MARKETS, read_table
from hdis.home import Home
from hdis.pipeline import Pipeline
from hdis_services.ingest import read_boards
from hdis_shared.base.dates import month_label
from hdis_shared.base.errors import NotEnoughDataError, UserError, nearest
from hdis_shared.base.formats import month_name
from hdis_shared.base.text import digest, valid_text
from hdis_shared.policy.loading import load_policy
from hdis_shared.tables.errors import UnreadableError
from hdis_shared.tables.files import load

LATE_START = 12  # months after the first price; a series that begins later hides whole falls


class NoBoardsError(NotEnoughDataError):
    """The home holds no other market to score."""


@dataclass(frozen=True)
class EvidenceRequest:
    files: Sequence[Path] = ()  # with none, the boards that the home holds
    without: Sequence[str] = ()  # markets to leave out, by name
    policy: Path | None = None  # in place of the home's


def evidence(home: Home, request: EvidenceRequest) -> Evidence:
    policy = load_policy(request.policy) if request.policy else home.policy()
    pipeline = home.pipeline(home.basis(policy=policy))
    if not request.files:
        return stored_evidence(home, pipeline, home.today(), request.without)
    if home.settings.sample:
        raise UserError("--sample and a file contradict each other. Give one of them.")

    def read(data: bytes) -> Histories:
        if boards := read_boards(data):
            markets = list(board_markets(boards, pipeline, home.today()))
            return Histories(markets, list(_late_rates(markets)))
        return histories(read_table(data))

    markets, notes = _from_files(request.files, read)
    return _scored(_without(markets, request.without), pipeline, "files", notes)


def stored_evidence(home: Home, pipeline: Pipeline, day: date, without: Sequence[str] = ()) -> Evidence:
    """On the home's boards, or on synthetic ones for the sample."""
    markets = stored_boards(home, pipeline, day)
    if not markets:
        raise NoBoardsError(
            "No other market is stored. Import CREA's MLS HPI workbook or zip, even if it was imported before: "
            "it has the prices of about fifty boards."
        )
    markets = _without(markets, without)
    return _scored(markets, pipeline, "sample" if home.settings.sample else "boards", _late_rates(markets))


def _scored(
    markets: Sequence[MarketHistory], pipeline: Pipeline, source: EvidenceSource, notes: Iterable[str]
) -> Evidence:
    library = pipeline.dataset.library(date.max)
    if not library.histories:
        notes = [
            *notes,
            "The odds of a fall are not scored, as the BIS's house prices are not stored. Fetching adds them.",
        ]
    elif library.synthetic and source != "sample":
        notes = [*notes, "The odds of a fall come from synthetic precedents, so their scores are not evidence."]
    return score_markets(markets, pipeline.policy, source, notes, pipeline.dataset.library)


def _from_files(files: Sequence[Path], read: Callable[[bytes], Histories]) -> Histories:
    markets: dict[str, MarketHistory] = {}
    notes, seen = [], set()
    for path in files:
        name = valid_text(path.name)
        try:
            if (key := digest(data := load(path))) in seen:
                notes.append(f"{name} is the same as a file before it, and is counted once.")
                continue
            found = read(data)
        except UnreadableError as error:
            raise error.naming(str(path)) from error
        seen.add(key)
        notes += [f"{name}: {note}" if len(files) > 1 else note for note in found.notes]
        for market in found.markets:
            while market.name in markets:
                market = market._replace(name=f"{market.name} ({name})")
            markets[market.name] = market
        if len(markets) > MOST_MARKETS:
            raise UserError(f"These files hold over {MOST_MARKETS:,} markets. Give fewer at a time.")
    return Histories(list(markets.values()), notes)


def _without(markets: list[MarketHistory], names: Sequence[str]) -> list[MarketHistory]:
    known = {market.name.lower() for market in markets}
    for name in names:
        if name.lower() not in known:
            raise UserError(f"There is no market '{name}' to leave out. {nearest(name, sorted(known))}")
    if not (kept := [market for market in markets if market.name.lower() not in map(str.lower, names)]):
        raise UserError("Every market is left out. Keep at least one.")
    return kept


def _late_rates(markets: Sequence[MarketHistory]) -> Iterator[str]:
    """Months with no rate cannot be starts, which would silently drop a whole fall."""
    oldest = min(markets, key=lambda market: market.first, default=None)
    missing = int(np.isnan(oldest.policy_rate).argmin()) if oldest and oldest.policy_rate is not None else 0
    if oldest and missing > LATE_START:
        since = month_name(month_label(oldest.first + missing))
        yield f"The policy rate is stored only from {since}, so earlier falls are not scored. Fetching adds the rest."
