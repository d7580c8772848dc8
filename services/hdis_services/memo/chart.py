"""The one chart, for a week in which a signal changed."""

from hdis_services.memo.content import Chart
from hdis_shared import charts
from hdis_shared.model.assessment import Assessment
from hdis_shared.policy.schema import Policy
from hdis_shared.wording.formats import counted

MONTHS = 12


def chart(state: Assessment, policy: Policy) -> Chart:
    months, scores = state.history.month[-MONTHS:], state.history.probability[-MONTHS:]
    gate = policy.decision.min_probability
    caption = (
        f"Plateau score over {counted(len(months), 'month')}: between {min(scores):.2f} and {max(scores):.2f}, "
        f"now {scores[-1]:.2f}."
    )
    drawing = charts.Chart(
        title="Plateau score",
        description=caption,
        periods=months,
        series=[charts.Bars("Plateau score", scores)],
        guides=[charts.Threshold(gate, f"needs {gate:.2f}")],
        include=(0, 1),
        width=360,
        height=78,
        font="'Libertinus Serif', Charter, Georgia, serif",
    )
    return Chart(svg=drawing.svg(), caption=caption)
