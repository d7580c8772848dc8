"""What this purchase would cost, whether the buyer qualifies, and how it compares with not buying."""

from hdis_services.memo.content import Item, Need, Section
from hdis_shared.base.formats import dollars
from hdis_shared.base.money import dollars_up
from hdis_shared.budget.household import Household
from hdis_shared.budget.words import answer
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.purchase import Purchase
from hdis_shared.mortgage import tenure_words as tenure


def affordability(state: Assessment, household: Household) -> Section:
    purchase = need(state.purchase)
    at_rate = f" at {purchase.mortgage_rate:.2f}%" if purchase.loan else ""
    figures = {
        "Typical price" if "price" in purchase.assumed else "Your price": dollars(purchase.price),
        "Down payment": dollars_up(purchase.down_payment),
        "Cash to close": dollars(purchase.cash_to_close),
        f"Monthly cost{at_rate}": dollars(purchase.monthly_cost),
    }
    verdict = answer(household, purchase)
    compared = " ".join(filter(None, (tenure.tie(purchase), tenure.if_prices_go_nowhere(purchase))))
    items = (
        Item(
            lead=verdict.title,
            text=verdict.detail,
            holds=verdict.holds,
            mark="!" if verdict.tone == "caution" else None,
        ),
        Item(lead=_comparison(purchase), text=compared, brief=tenure.tie(purchase) or None, need=Need.IMPORTANT),
    )
    return Section(title="Your purchase", table=(tuple(figures), tuple(figures.values())), items=items, wide=True)


def _comparison(purchase: Purchase) -> str:
    if purchase.sale or purchase.rent is None:
        return tenure.title(purchase)
    return f"Rent at {'a typical ' if 'rent' in purchase.assumed else ''}{dollars(purchase.rent)} a month, or buy"
