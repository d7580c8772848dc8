"""What was assumed, and where the figures came from."""

from collections.abc import Iterator

from hdis_services.memo.content import Item, Narration, Need, Section, clipped, in_order, section
from hdis_shared.base.formats import listed
from hdis_shared.base.text import printable
from hdis_shared.data.health import Data
from hdis_shared.data.series import SERIES
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.policy.schema import Policy
from hdis_shared.wording.notices import data_warnings

# The assumptions that move the figures most. The memo's own table and to-dos name the price and the rent.
_ASSUMED = ("mortgage_rate", "amortization_years", "condo_fee", "in_toronto", "current_mortgage")


def fine_print(state: Assessment, narration: Narration) -> tuple[Section, ...]:
    parts = {"Assumed": _assumed(state), "About the data": _warnings(state), "Sources": _sources(state, narration)}
    return tuple(section(title, items) for title, items in parts.items())


def footer(policy: Policy) -> str:
    return f"Policy version {clipped(policy.version, 20)} ({policy.hash}). This is not financial advice."


def data_for(state: Assessment) -> Data:
    """An owner is told nothing about rents."""
    if not need(state.purchase).sale:
        return state.data
    by_series = {name: getattr(state.data, name) for name in ("freshness", "sources", "watch")}
    return state.data.model_copy(
        update={name: tuple(each for each in values if each.series != "rent") for name, values in by_series.items()}
    )


def _assumed(state: Assessment) -> Iterator[Item]:
    assumed = need(state.purchase).assumed
    if shown := [assumed[key] for key in _ASSUMED if key in assumed]:
        yield Item(text=f"Among other things: {'; '.join(shown)}.", need=Need.USEFUL)


def _warnings(state: Assessment) -> list[Item]:
    return in_order(map(printable, data_warnings(data_for(state))), Need.CENTRAL, Need.IMPORTANT, Need.USEFUL)


def _sources(state: Assessment, narration: Narration) -> Iterator[Item]:
    publishers = dict.fromkeys(SERIES[source.series].publisher for source in data_for(state).sources)
    if need(state.montecarlo).followed:
        publishers["the BIS"] = None
    yield Item(text="The synthetic sample." if state.data.sample else f"Figures from {listed(publishers)}.")
    if narration.source == "model":
        yield Item(text="A language model worded the opening lines on the market. It has no say in the call.")
    elif narration.reason:  # the cure after its semicolon is for the operator, who has it in the log
        yield Item(text=f"Rules wrote the opening: {narration.reason.partition(';')[0]}.", need=Need.USEFUL)
