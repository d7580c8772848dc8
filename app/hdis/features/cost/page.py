"""Cost: what the home costs each month and on closing day, whether a lender would say yes, and the alternative."""

from functools import partial

from fastapi import Response

from hdis.features.cost import action as cost
from hdis.features.cost import moving_words, words
from hdis.features.cost.charts import wealth_chart
from hdis.features.cost.fields import COST_OPTIONS
from hdis.features.cost.typed_purchase import Market, market_figures
from hdis.web.feature import page_router
from hdis.web.permission import BUYER
from hdis.web.visit import Visit, Visitor
from hdis_shared.base.errors import FieldError, by_field
from hdis_shared.buyers.keys import KEYS, worth_asking
from hdis_shared.buyers.parsing import own_values
from hdis_shared.buyers.profile import Profile
from hdis_shared.forms.reading import show_values
from hdis_shared.mortgage import affording_words, tenure_words
from hdis_shared.mortgage.quote_parsing import FREQUENCY_LABELS

router = page_router(BUYER)
WORDS = {"cost": words, "moving": moving_words, "affording": affording_words, "tenure": tenure_words}

_ALWAYS = (
    "price",
    "down_payment",
    "mortgage_rate",
    "amortization_years",
    "income",
    "cash",
    "condo_fee",
    "property_tax",
)


def market_of(visit: Visit) -> Market:
    return partial(visit.cached, market_figures, visit.results.pipeline, visit.results.basis.day)


def _fields(profile: Profile) -> list[str]:
    own = ["current_home_value", "bridge_days", "prime"] if profile.owns else ["rent", "first_time_buyer"]
    return [*_ALWAYS, *own, *(["in_toronto"] if worth_asking("in_toronto", profile) else [])]


@router.get("/cost")
def page(visit: Visitor) -> Response:
    profile, basis, query = visit.buyer.profile, visit.results.basis, visit.request.query_params
    fields = _fields(profile)
    typed = {name: text for name in fields if (text := query.get(name, "").strip())}
    costing, mistakes = None, {}
    try:
        costing = cost.work_out(profile, typed, market_of(visit), basis.day, basis.policy)
    except FieldError as error:
        # With no market data and nothing typed yet, an empty price is a question and not a mistake.
        mistakes = by_field(error, fields) if any(name in query for name in fields) else {}
    return visit.render(
        "cost",
        422 if mistakes else 200,
        costing=costing,
        chart=costing and wealth_chart(costing.purchase, costing.outlook, basis.day),
        fields={name: (KEYS | dict(COST_OPTIONS))[name] for name in fields},
        saved=show_values(KEYS, own_values(profile)),
        frequencies=FREQUENCY_LABELS,
        typed=typed,
        mistakes=mistakes,
    )
