"""What a buyer would have been told in every past month, and what followed."""

from collections.abc import Collection

from hdis.features.call.decide import Situation
from hdis.features.record.backtest.model import Backtest
from hdis.features.record.backtest.run import Study, run_backtest


def backtest(case: Situation, studies: Collection[Study] = ()) -> Backtest:
    """Nothing is recorded. Raises UserError if no month up to the situation's day can be judged."""
    case.prepare()
    return run_backtest(case.pipeline, case.buyer, case.as_of, studies=studies)
