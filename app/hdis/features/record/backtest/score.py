"""Counts both errors: buying before a further fall, and not buying near a lasting bottom."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from hdis.features.record.backtest.hindsight import Hindsight
from hdis.features.record.backtest.model import BacktestMonth, BuyTally, Score, Sequel, Stopped, Trough, Window
from hdis.features.record.yardstick import WINDOW
from hdis_shared.base.dates import parse_month
from hdis_shared.model.decision import GUARDS, Action, GuardName, is_buy


@dataclass(frozen=True)
class Scorer:
    """Scores any choice of BUY months among those judged."""

    sequels: Mapping[str, Sequel]  # oldest first
    troughs: tuple[Trough, ...]

    @classmethod
    def of(cls, months: Sequence[str], later: Hindsight) -> "Scorer":
        troughs = tuple(trough for trough in later.troughs() if trough.month >= months[0])
        return cls({month: later.sequel(month) for month in months}, troughs)

    def score(self, buys: Collection[str]) -> Score:
        sequels = [self.sequels[month] for month in buys]
        windows = {trough.month: self._window(trough, buys) for trough in self.troughs}
        return Score(
            **dict(tally(sequels)),
            first_buy=min(buys, default=None),
            worst_fall=min((s.further_fall for s in sequels if s.further_fall is not None), default=None),
            missed_windows=list(windows.values()).count("missed"),
            windows=windows,
        )

    def _window(self, trough: Trough, buys: Collection[str]) -> Window:
        low = parse_month(trough.month)
        if not trough.lasting:
            return "open"
        if any(abs(parse_month(month) - low) <= WINDOW for month in buys):
            return "caught"
        return "missed" if low + WINDOW <= parse_month(max(self.sequels)) else "open"


def bought(actions: Mapping[str, Action]) -> list[str]:
    return [month for month, action in actions.items() if is_buy(action)]


def tally(sequels: Sequence[Sequel]) -> BuyTally:
    counts = Counter(sequel.outcome for sequel in sequels)
    return BuyTally(buys=len(sequels), false_bottoms=counts["fell"], held=counts["held"], open=counts["open"])


def stopped_by_guards(months: Sequence[BacktestMonth]) -> dict[GuardName, Stopped]:
    def stopped(guard: GuardName) -> Stopped:
        failed = [month for month in months if month.stopped and guard in month.failed_guards]
        return Stopped(**dict(tally(failed)), alone=sum(len(month.failed_guards) == 1 for month in failed))

    return {guard: stopped(guard) for guard in GUARDS}
