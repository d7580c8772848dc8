"""Cost: what the home costs each month and on closing day, whether you can afford it, and what if it were otherwise."""

from collections.abc import Mapping, Sequence
from functools import partial

from fastapi import Response

from hdis.features.cost import action as cost
from hdis.features.cost import moving_words, whatif, whatif_api, whatif_axes, words
from hdis.features.cost.charts import wealth_chart
from hdis.features.cost.fields import AXES, COST_OPTIONS
from hdis.features.cost.typed_purchase import GoingFor, market_figures
from hdis.web.feature import page_router
from hdis.web.permission import BUYER
from hdis.web.visit import Visit, Visitor
from hdis_shared.base.errors import FieldError, NotEnoughDataError, UserError, by_field
from hdis_shared.buyers.keys import KEYS, worth_asking
from hdis_shared.buyers.parsing import own_values
from hdis_shared.buyers.profile import Profile
from hdis_shared.data.places import HOME_TYPES
from hdis_shared.forms.reading import Fields, show_values
from hdis_shared.mortgage import affording_words, tenure_words
from hdis_shared.mortgage.quote_parsing import FREQUENCY_LABELS

router, api = page_router(BUYER), whatif_api.api
WORDS = {
    "cost": words,
    "whatif": whatif_axes,
    "moving": moving_words,
    "affording": affording_words,
    "tenure": tenure_words,
}

_FIRST = ("price", "down_payment", "mortgage_rate", "place", "home_type")
_OTHERS = ("income", "cash", "amortization_years", "condo_fee", "property_tax", "horizon_years", "risk_tolerance_pct")
_TICKED = ("home_type", "first_time_buyer", "in_toronto", "temperament")
_BOXES: Fields = {**KEYS, **COST_OPTIONS, "temperament": AXES["temperament"]}


def market_of(visit: Visit) -> GoingFor:
    return partial(visit.cached, market_figures, visit.results.pipeline, visit.results.basis.day)


def _fields(profile: Profile) -> list[str]:
    own = ["current_home_value", "bridge_days", "prime"] if profile.owns else ["rent", "first_time_buyer"]
    city = ["in_toronto"] if worth_asking("in_toronto", profile) else []
    return [*_FIRST, *_OTHERS, *own, *city, "temperament"]


@router.get("/cost")
def page(visit: Visitor) -> Response:
    """One value in a box is tried line by line. Several are compared, a row each."""
    profile, basis, query = visit.buyer.profile, visit.results.basis, visit.request.query_params
    fields = _fields(profile)
    typed = {name: text for name in fields if (text := ", ".join(query.getlist(name)).strip())}
    costing, state, grid, axes, mistakes = None, None, None, {}, {}
    try:
        axes = whatif_axes.read_axes({name: text for name, text in typed.items() if name in AXES}, basis.policy)
        costing = _costing(visit, typed, axes)
    except FieldError as error:
        # With no market data and nothing typed yet, an empty price is a question and not a mistake.
        mistakes = by_field(error, fields) if any(name in query for name in fields) else {}
    compared = [axis for axis, values in axes.items() if len(values) > 1 or axis == "temperament"]
    if costing and typed:
        buyer = visit.buyer.model_copy(update={"profile": costing.household.profile})
        try:
            state = visit.results.today(buyer)
            if compared:
                # A place or a kind of home that was tried alone is in the profile already.
                rest = {axis: axes[axis] for axis in axes if axis in compared or axis not in whatif.MOVES}
                grid = whatif.explore(visit.results.pipeline, buyer, basis.day, rest)
        except NotEnoughDataError as error:
            mistakes = (
                {"all": f"Give one value in each box: comparing needs the market. {error.cause}"} if compared else {}
            )
        except UserError as error:
            mistakes = by_field(error, fields)
    return visit.render(
        "cost",
        422 if mistakes else 200,
        costing=costing,
        chart=costing and wealth_chart(costing.purchase, costing.household.outlook, basis.day),
        state=state,
        grid=grid,
        compared=compared,
        single={name: text for name, text in typed.items() if name not in compared},
        suggested=_suggested(costing) if costing else {},
        fields={name: _BOXES[name] for name in fields},
        first=_FIRST,
        ticked={name: axes.get(name, query.getlist(name)) for name in _TICKED},
        temperaments={name: name.capitalize() for name in basis.policy.buyer.temperaments},
        saved=show_values(KEYS, own_values(profile)),
        frequencies=FREQUENCY_LABELS,
        typed=typed,
        mistakes=mistakes,
    )


def _costing(visit: Visit, typed: Mapping[str, str], axes: whatif.Axes) -> cost.Costing:
    """With each box that holds one value."""
    single = {axis: values[0] for axis, values in axes.items() if len(values) == 1 and axis in KEYS}
    others = {name: text for name, text in typed.items() if name not in AXES}
    profile, basis = whatif_axes.elsewhere(visit.buyer.profile, single), visit.results.basis
    return cost.work_out(profile, {**single, **others}, market_of(visit), basis.day, basis.policy)


def _suggested(costing: cost.Costing) -> dict[str, str]:
    """Comparisons that take one tap, as each box would hold them."""
    kinds: dict[str, Sequence[whatif_axes.Value]] = {"home_type": [kind for kind in HOME_TYPES if kind != "all"]}
    found = {**kinds, **whatif_axes.nearby(costing.report, costing.household.policy)}
    return {
        axis: ", ".join(value if isinstance(value, str) else whatif_axes.value_text(axis, value) for value in values)
        for axis, values in found.items()
    }
