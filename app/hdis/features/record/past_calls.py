"""Each call that a home recorded, beside what the price has done since."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from functools import cache
from itertools import groupby

from hdis.features.record.backtest.hindsight import Hindsight, newest_prices
from hdis.features.record.backtest.model import Sequel
from hdis.features.record.report import ReportTable
from hdis.features.record.yardstick import MOVE
from hdis.pipeline import Pipeline
from hdis_shared.base.dates import month_label, parse_month
from hdis_shared.base.errors import NotEnoughDataError
from hdis_shared.base.formats import counted, day_name, dollars, month_name
from hdis_shared.data.series import SEGMENT_LABELS, Area, Segment
from hdis_shared.model.decision import Action, is_buy
from hdis_shared.stores.ledger import Entry
from hdis_shared.wording.labels import ACTION_WORDS


class PastCall(Sequel):
    """Its prices are the typical home's, all from the newest edition."""

    entry: int
    as_of: date
    month: str  # the one that it judged
    segment: Segment
    area: Area
    action: Action
    latest_month: str | None = None  # None until a later price is out, like the next two
    latest_price: float | None = None
    change: float | None = None


def past_calls(entries: Sequence[Entry], pipeline: Pipeline, today: date) -> list[PastCall]:
    """Newest first. A call that was repeated on the same month's figures counts once."""

    @cache
    def prices(segment: Segment, area: Area) -> Hindsight | None:
        with suppress(NotEnoughDataError):
            return newest_prices(pipeline, segment, area, today)
        return None

    repeats = groupby(entries, lambda entry: (entry.call.segment, entry.call.area, entry.call.month, entry.call.action))
    return [_with_sequel(next(same), prices(*key[:2])) for key, same in repeats][::-1]


def _with_sequel(entry: Entry, later: Hindsight | None) -> PastCall:
    facts = {name: getattr(entry.call, name) for name in ("as_of", "month", "segment", "area", "action")}
    if later:
        facts |= dict(later.sequel(entry.call.month))
        months = later.last - parse_month(entry.call.month)
        if months > 0 and (change := later.change(entry.call.month, months)) is not None:
            latest = round(float(later.prices[-1]), 2)
            facts |= {"latest_month": month_label(later.last), "latest_price": latest, "change": change}
    return PastCall(entry=entry.id, **facts)


def calls_table(calls: Sequence[PastCall]) -> ReportTable:
    mixed = len({call.segment for call in calls}) > 1

    def row(call: PastCall) -> list[str]:
        market = f" ({SEGMENT_LABELS[call.segment]})" if mixed else ""
        return [f"{day_name(call.as_of)}: {ACTION_WORDS[call.action]}{market}", " ".join(_since(call))]

    note = (
        "Prices are the typical home's, adjusted for season and as last revised, so they can differ from those shown "
        f"on the day. A buy is a false bottom if prices fall more than {MOVE:.0%} within two years."
    )
    return ReportTable("Your calls", note, ("The call", "Since then"), "<<", list(map(row, calls)))


def _since(call: PastCall) -> Iterator[str]:
    if not (call.price and call.latest_price and call.latest_month and call.change is not None):
        yield "No later price is out yet." if call.price else "That month's price is no longer stored."
        return
    months = counted(parse_month(call.latest_month) - parse_month(call.month), "month")
    moved = f"{'Up' if call.change > 0 else 'Down'} {dollars(abs(call.latest_price - call.price))}"
    moved = f"{moved} ({abs(call.change):.1%})" if call.change else "Unchanged"
    yield f"{moved} in {months}, from {dollars(call.price)} in {month_name(call.month)}."
    if call.fell_in:
        fall = f"over {MOVE:.0%} by {month_name(call.fell_in)}"
        yield f"A false bottom: prices fell {fall}." if is_buy(call.action) else f"Waiting avoided a fall of {fall}."
    elif is_buy(call.action):
        yield "It held for two years." if call.outcome == "held" else "It is too soon to judge."
    elif call.change > 0:
        yield "So far, waiting has meant a higher price."
