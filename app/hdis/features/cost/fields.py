"""What Cost, Quotes and What if ask besides a profile's keys. None of it is kept in a profile."""

from hdis_shared.buyers.keys import KEYS
from hdis_shared.forms.common import PRIME
from hdis_shared.forms.fields import Day, Several, Text, Whole
from hdis_shared.forms.reading import Fields
from hdis_shared.mortgage.quote_parsing import QUOTE_FIELDS

COST_OPTIONS: Fields = {
    "frequency": QUOTE_FIELDS["frequency"],
    "bridge_days": Whole("Days between the two closings", "For a bridge loan. Left out, it is 30.", least=1, most=365),
    "prime": PRIME.but(hint="For a bridge loan. Any bank's site has it."),
}
LOAN_OPTIONS: Fields = {
    "prime": PRIME.but(label="Today's prime rate", hint="Only a variable rate needs it."),
    "leave_after": Whole(
        "Months until you might leave",
        "If you may sell or refinance early, this counts the penalty.",
        example="36",
        period="month",
        least=1,
        most=1_200,
    ),
    "closing": Day("Closing day", "To check that each rate is held until then."),
}
LOAN: Fields = {
    "price": KEYS["price"].but(hint="Left out, it is the one on the Cost page."),
    "down_payment": KEYS["down_payment"].but(hint="In dollars, or a share like 20%."),
    "amortization_years": KEYS["amortization_years"].but(hint="Left out, it is as in your numbers."),
    **LOAN_OPTIONS,
}


def _axis(key: str, label: str, example: str) -> Several:
    each = KEYS.get(key, Text(label))
    return Several(label, example=example, flag=each.flag, each=each)


AXES = {
    key: _axis(key, label, example)
    for key, label, example in (
        ("place", "Place", "Oshawa, Richmond Hill"),
        ("home_type", "Kind of home", "condo row"),
        ("price", "Price", "550k 650k"),
        ("down_payment", "Down payment", "60k 20%"),
        ("mortgage_rate", "Rate", "3.5% 4.5%"),
        ("income", "Income", "140k 160k"),
        ("cash", "Cash", "100k 150k"),
        ("in_toronto", "In Toronto", "yes no"),
        ("first_time_buyer", "First home", "yes no"),
        ("rent", "Rent", "1900 2600"),
        ("horizon_years", "Years of stay", "5 10"),
        ("risk_tolerance_pct", "Bearable fall", "8% 15%"),
        ("temperament", "Temperament", "cautious balanced eager"),
        ("loss_aversion", "Loss aversion", "1 3"),
        ("fomo_sensitivity", "FOMO", "1 3"),
    )
}
