"""What a purchase costs on closing day."""

from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal

from hdis_shared.base.money import CENT, ZERO, cents
from hdis_shared.mortgage.rules import Rules, Steps, TransferTax


@dataclass(frozen=True)
class Deal:
    price: Decimal
    down: Decimal
    years: int
    other_costs: Decimal = ZERO  # lawyer, title insurance, inspection
    in_toronto: bool = False
    first_time: bool = False  # any of the buyers, which allows a longer insured loan
    new_home: bool = False
    rebate_share: Decimal = ZERO  # of the home, bought by people who qualify for the transfer tax rebates


@dataclass(frozen=True)
class Closing:
    insurance_premium: Decimal
    premium_tax: Decimal
    loan: Decimal  # with the premium
    ontario_tax: Decimal
    ontario_rebate: Decimal
    toronto_tax: Decimal
    toronto_rebate: Decimal
    land_transfer_tax: Decimal  # both, net of rebates
    cash_to_close: Decimal


def _marginal(price: Decimal, brackets: Steps) -> Decimal:
    tops = [start for start, _ in brackets[1:]] + [price]
    parts = (share * (min(price, top) - start) for (start, share), top in zip(brackets, tops, strict=True))
    return sum((part for part in parts if part > 0), ZERO)


def minimum_down(price: Decimal, rules: Rules) -> Decimal:
    rule = rules.down_payment
    least = _marginal(price, rule.brackets) if price < rule.insurable_below else price * rule.uninsured_share
    return cents(least, ROUND_CEILING)


def is_insured(deal: Deal, rules: Rules) -> bool:
    return deal.down < deal.price * rules.down_payment.uninsured_share


def longest_insured_years(deal: Deal, rules: Rules) -> int:
    rule = rules.insured_amortization
    allowed = {
        "nobody": False,
        "first_time_and_new_home": deal.first_time and deal.new_home,
        "first_time_or_new_home": deal.first_time or deal.new_home,
    }
    return rule.long_years if allowed[rule.long_for] else rule.years


def _surcharge(deal: Deal, rules: Rules) -> Decimal:
    rule = rules.insured_amortization
    return rule.surcharge if deal.years > rule.years else ZERO


def _premium(deal: Deal, rules: Rules) -> Decimal:
    if not is_insured(deal, rules):
        return ZERO
    borrowed, tiers = deal.price - deal.down, rules.premium.tiers
    # No insurer takes a loan past the last tier. It is priced there, and fails the minimum down payment.
    share = next((share for limit, share in tiers if borrowed <= limit * deal.price), tiers[-1][1])
    return cents(borrowed * (share + _surcharge(deal, rules)))


def _transfer_tax(deal: Deal, rule: TransferTax) -> tuple[Decimal, Decimal]:
    tax = cents(_marginal(deal.price, rule.brackets))
    return tax, cents(min(tax, rule.rebate) * deal.rebate_share)


def close(deal: Deal, rules: Rules) -> Closing:
    premium = _premium(deal, rules)
    premium_tax = cents(premium * rules.premium_tax.share)
    ontario, ontario_rebate = _transfer_tax(deal, rules.ontario_tax)
    toronto, toronto_rebate = _transfer_tax(deal, rules.toronto_tax) if deal.in_toronto else (ZERO, ZERO)
    transfer = ontario - ontario_rebate + toronto - toronto_rebate
    return Closing(
        insurance_premium=premium,
        premium_tax=premium_tax,
        loan=deal.price - deal.down + premium,
        ontario_tax=ontario,
        ontario_rebate=ontario_rebate,
        toronto_tax=toronto,
        toronto_rebate=toronto_rebate,
        land_transfer_tax=transfer,
        cash_to_close=deal.down + premium_tax + transfer + deal.other_costs,
    )


def largest_down(deal: Deal, cash: Decimal, rules: Rules) -> Decimal:
    """The most that `cash` can put down, up to `deal.down`, and still close. The legal minimum if none can."""
    closing = close(deal, rules)
    if closing.cash_to_close <= cash:
        return deal.down
    spare = cash - closing.land_transfer_tax - deal.other_costs
    # The premium's tax depends on the down payment, so solve for each tier and keep the best that fits.
    taxes = [(share + _surcharge(deal, rules)) * rules.premium_tax.share for _, share in rules.premium.tiers]
    solved = [cents((spare - tax * deal.price) / (1 - tax), ROUND_FLOOR) for tax in [ZERO, *taxes]]
    least = minimum_down(deal.price, rules)
    near = [down + step for down in solved for step in (-CENT, ZERO, CENT) if least <= down + step <= deal.down]
    fits = (down for down in sorted(near, reverse=True) if close(replace(deal, down=down), rules).cash_to_close <= cash)
    return next(fits, least)
