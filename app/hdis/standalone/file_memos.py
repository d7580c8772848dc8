"""Files the weekly memos with no broker, by handing the ledger's decisions to the memo service's own archive."""

from collections.abc import Iterator

from hdis.features.call.decide_all import decide_all
from hdis.home import Home
from hdis_services.memo import publish
from hdis_shared.base.dates import week_ending
from hdis_shared.events import DecisionMade
from hdis_shared.model.assessment import need
from hdis_shared.stores.ledger import Entry, Ledger
from hdis_shared.stores.memos import list_memos


def file_memos(home: Home, buyer: str | None = None) -> int:
    """For one buyer or for all, and how many it filed. It is safe to repeat, and to run beside the memo service.

    A buyer with no decision this week gets one first. One who cannot be decided for keeps the memos they have.
    """
    wanted, friday = [buyer] if buyer else home.buyer_ids(), week_ending(home.today())
    decided = {entry.call.buyer for entry in home.ledger().latest(buyer) if entry.week.week_ending >= friday}
    if not home.settings.sample and (behind := set(wanted) - decided):
        decide_all(home, only=behind)
    ledger = home.ledger()
    due = (entry for each in wanted for entry in _unfiled(home, ledger, each))
    return sum(publish(_event(ledger, entry), home.settings) is not None for entry in due)


def _unfiled(home: Home, ledger: Ledger, buyer: str) -> Iterator[Entry]:
    """Each week's first decision and each change of action, from the week of the newest memo on."""
    filed = list_memos(home.settings, buyer)
    runs, week = {(memo.store, memo.run) for memo in filed}, None
    for entry in ledger.entries(buyer):
        opens_week, week = entry.week.week_ending != week, entry.week.week_ending
        recent = not filed or week >= filed[0].week_ending
        if recent and (opens_week or entry.changed) and (entry.call.store, entry.call.run) not in runs:
            yield entry


def _event(ledger: Ledger, entry: Entry) -> DecisionMade:
    """The one that the ledger sent, or will send, for this decision."""
    call, record = entry.call, need(ledger.record_of(entry.id))
    weeks = tuple(ledger.weeks(call.buyer, call.as_of))
    return DecisionMade(**record._asdict(), run=call.run, sample=call.sample, weeks=weeks)
