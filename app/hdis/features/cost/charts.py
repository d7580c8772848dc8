"""The charts of the Cost and Quotes pages."""

from datetime import date

from hdis.features.quotes import words as quotes
from hdis_shared.base.dates import month_label, month_of
from hdis_shared.charts import Chart, Line, Note, thousands
from hdis_shared.model.purchase import Purchase
from hdis_shared.mortgage import tenure_words as tenure
from hdis_shared.mortgage.quotes import Ranking
from hdis_shared.mortgage.tenure import Assumptions, keep_books, stay_months

MOST_LINES = 5
_LEAST_MONTHS = 120
_ASIDE = 0.02  # a yearly change to draw beside the others


def _months_after(day: date, count: int) -> list[str]:
    return [month_label(month_of(day) + month) for month in range(1, count + 1)]


def _around(tie: float) -> set[float]:
    """The tie, no change, and one more beyond each of them."""
    low, high = sorted((tie, 0.0))
    return {round(low - _ASIDE, 2), low, high, round(high + _ASIDE, 2)}


def wealth_chart(purchase: Purchase, outlook: Assumptions, day: date) -> Chart | None:
    """How far ahead the buyer is on selling in each month, at a few rates of price change."""
    if purchase.rent is None:
        return None
    stay, tie = stay_months(purchase), purchase.break_even_yearly_change
    tie = tie if tie is not None and abs(tie) < 0.2 else None
    count = max(stay, _LEAST_MONTHS)
    books = [keep_books(purchase, outlook, months=month) for month in range(1, count + 1)]
    changes = {0.0, -_ASIDE, _ASIDE} if tie is None else _around(tie)
    return Chart(
        title=tenure.title(purchase),
        description=" ".join(filter(None, [tenure.tie(purchase), tenure.if_prices_go_nowhere(purchase)])),
        periods=_months_after(day, count),
        series=[
            Line(tenure.if_prices(change), [each.gap_at_growth(change, purchase.rent) for each in books])
            for change in sorted(changes, reverse=True)
        ],
        notes=[] if tie is None else [Note(stay - 1, 0, "They tie")],
        tick=thousands,
        include=[0],
    )


def leaving_chart(ranking: Ranking, *, against_best: bool) -> Chart:
    """Totals lie almost on top of each other, so `against_best` draws each less the best quote's."""
    shown = [quote for quote in ranking.in_order if quote.rank][:MOST_LINES]
    count = len(shown[0].cost_by_month) if against_best else max(len(quote.cost_by_month) for quote in shown)
    base = shown[0].cost_by_month if against_best else (0.0,) * count
    lines = []
    for quote in shown:
        costs = [cost - less for cost, less in zip(quote.cost_by_month, base, strict=False)]
        label = quote.label if len(quote.label) <= 32 else f"{quote.label[:31]}…"
        lines.append(Line(label, [*costs, *[None] * (count - len(costs))]))
    return Chart(
        title=f"Cost by the month of leaving{f', against {shown[0].label}' if against_best else ''}",
        description=quotes.why(ranking),
        periods=_months_after(ranking.as_of, count),
        series=lines,
        tick=thousands,
        include=[0],
    )
