"""How a profile's keys are asked for: in what order, and of whom."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from hdis_shared.buyers.profile import Profile
from hdis_shared.forms.reading import fields_of

# renter and owner: without and with a home to sell. joint: two or more buyers. anywhere: no place is named.
Concern = Literal["renter", "owner", "joint", "anywhere"]


class Group(NamedTuple):
    title: str
    first: tuple[str, ...]  # the few worth asking of everyone that they concern
    more: tuple[str, ...]


def _group(title: str, first: str = "", more: str = "") -> Group:
    return Group(title, tuple(first.split()), tuple(more.split()))


GROUPS = (
    _group("The home you want", "name place home_type price", "in_toronto segment area new_home"),
    _group(
        "Your money",
        "buyers income cash fhsa rrsp monthly_saving monthly_debts first_time_buyer first_time_share",
        "incomes rrsps cash_reserve non_canadian",
    ),
    _group(
        "Where you live now",
        "rent current_home_value current_segment current_mortgage current_rate current_months_left",
        "current_variable current_insured current_bills",
    ),
    _group("The mortgage", more="down_payment mortgage_rate amortization_years term_years"),
    _group("The new home's bills", more="condo_fee property_tax heat closing_costs"),
    _group(
        "Your plans and your nerves",
        "horizon_years risk_tolerance_pct",
        "loss_aversion fomo_sensitivity risk_model",
    ),
    _group("The long run", more="rent_growth_pct cost_growth_pct investment_return_pct upkeep_pct selling_cost_pct"),
)
# The Plan page asks for these itself.
PLAN = _group(
    "Your plan",
    more="living_costs home_insurance move_by leave_months leave_earner childcare job_loss_months renewal_points "
    "repair_cost forced_sale_years",
)
KEYS = {key: fields_of(Profile)[key] for group in (*GROUPS, PLAN) for key in (*group.first, *group.more)}
OF_THE_SALE = [key for key in KEYS if key.startswith("current_")]
CONCERNS: dict[str, Concern] = {  # the other keys concern everyone
    "in_toronto": "anywhere",
    **dict.fromkeys(("first_time_share", "incomes", "rrsps"), "joint"),
    **dict.fromkeys(("rent", "rent_growth_pct", "first_time_buyer"), "renter"),
    **dict.fromkeys(OF_THE_SALE, "owner"),
}


def worth_asking(key: str, profile: Profile) -> bool:
    holds: dict[Concern, bool] = {
        "renter": not profile.owns,
        "owner": profile.owns,
        "joint": (profile.buyers or 1) > 1,
        "anywhere": profile.place in {None, "gta"},
    }
    return key not in CONCERNS or holds[CONCERNS[key]]


def described(values: Mapping[str, str]) -> str:
    """Shown values in a sentence, each under its label."""
    return "; ".join(f"{KEYS[key].label.rstrip('?')}: {text}" for key, text in values.items())
