from hdis_shared.buyers.profile import Buyer
from hdis_shared.rulebook.alerts import edges
from tests.support.markets import POLICY, sample_pipeline


def test_the_alerts_follow_the_three_signs():
    pipeline, lit, raised = sample_pipeline(), None, []
    for day in list(pipeline.judge.calendar("condo", "gta").values())[-58:]:
        state = pipeline.assess(Buyer(), day, brief=True)
        lit, alerts = edges(state, lit, POLICY)
        raised += [(state.month, alert) for alert in alerts]
    assert raised == [
        ("2022-08", "rates_stopped_rising"),
        ("2024-01", "rates_stopped_rising"),
        ("2024-09", "inventory_flat"),
        ("2024-11", "plateau_reached"),
    ]
