"""What this purchase could lose, and how it compares with renting."""

from collections.abc import Callable, Iterator

from hdis_services.memo.content import Item, Section, section
from hdis_services.memo.figures import chance, of_price, roughly
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.simulation import Outcome, RentVsBuy
from hdis_shared.wording.formats import counted, dollars, percent


def downside(state: Assessment) -> Section:
    simulated, price = need(state.montecarlo), need(state.purchase).price
    rows: dict[str, Callable[[Outcome], str]] = {
        "1 in 4 end below": lambda outcome: of_price(outcome.p25, price),
        "1 in 10 end below": lambda outcome: of_price(outcome.p10, price),
        "End at a loss": lambda outcome: chance(outcome.chance_of_loss),
        "Dip below your loan": lambda outcome: chance(outcome.chance_of_negative_equity),
    }
    table = [(f"Simulated {_span(simulated.months)}", "Baseline model", "Stress model")]
    table += [(label, cell(simulated.baseline), cell(simulated.stress)) for label, cell in rows.items()]
    return section(f"Downside on a {dollars(price)} home", _notes(state), table)


def _span(months: int) -> str:
    return counted(months, "month") if months % 12 else counted(months // 12, "year")


def _notes(state: Assessment) -> Iterator[Item | str]:
    simulated, purchase = need(state.montecarlo), need(state.purchase)
    veto = "can veto a purchase" if simulated.binding else "will count once the market is steadier"
    yield (
        f"These are what-ifs, not forecasts. The stress model has more shocks and longer falls. The "
        f"{simulated.risk_model} model {veto}; your limit is a fall of "
        f"{purchase.risk_tolerance_pct:g}% ({roughly(purchase.risk_tolerance_pct / 100 * purchase.price)})."
    )
    yield Item(lead="Worst fall on record", text=f"{of_price(simulated.worst_fall_on_record, purchase.price)}.")
    if (stay := simulated.at_horizon) and stay.months != simulated.months:
        yield Item(
            lead=f"After your {_span(stay.months)}", text=f"1 in 4 end below {of_price(stay.p25, purchase.price)}."
        )


def rent_or_buy(state: Assessment) -> Section:
    versus, owning = need(state.montecarlo).rent_vs_buy, dollars(need(state.purchase).monthly_cost)
    if versus is None:
        return section(f"Rent, or own at {owning} a month", ["Add your rent to your profile to compare the two."])
    title = f"Rent at {dollars(versus.rent)} a month, or own at {owning}"
    return section(title, [_gap(versus), _break_even(versus)])


def _gap(versus: RentVsBuy) -> str:
    def standing(gap: float) -> str:
        return f"{roughly(abs(gap))} {'behind' if gap < 0 else 'ahead'}"

    return (
        f"After {counted(versus.years, 'year')} the owner is {standing(versus.gap.median)} in the middle case; "
        f"1 in 4 are {standing(versus.gap.p25)} or worse."
    )


def _break_even(versus: RentVsBuy) -> str:
    stressed = ""
    if versus.renewals:
        change = percent(versus.stressed_break_even_yearly_change)
        stressed = f" ({change} renewing {versus.renewal_stress_points:g} points higher)"
    rent = f", or rent is {dollars(round(versus.break_even_rent, -1))}" if versus.break_even_rent else ""
    return f"They break even if prices move {percent(versus.break_even_yearly_change)} a year{stressed}{rent}."
