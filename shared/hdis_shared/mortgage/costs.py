"""What a purchase costs on closing day."""

from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal

from hdis_shared.base.money import CENT, ZERO, cents
from hdis_shared.mortgage.new_home import price_before_tax
from hdis_shared.mortgage.rules import MortgageRules, Steps, TransferTax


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
    non_canadian: bool = False
    ported: Decimal = ZERO  # the balance of an insured mortgage, whose insurance moves with its owner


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
    toronto_fee: Decimal
    non_canadian_tax: Decimal
    cash_to_close: Decimal


def _marginal(price: Decimal, brackets: Steps) -> Decimal:
    tops = [start for start, _ in brackets[1:]] + [price]
    parts = (share * (min(price, top) - start) for (start, share), top in zip(brackets, tops, strict=True))
    return sum((part for part in parts if part > 0), ZERO)


def minimum_down(price: Decimal, rules: MortgageRules) -> Decimal:
    rule = rules.down_payment
    least = _marginal(price, rule.brackets) if price < rule.insurable_below else price * rule.uninsured_share
    return cents(least, ROUND_CEILING)


def uninsured_down(price: Decimal, rules: MortgageRules) -> Decimal:
    """The least that needs no insurance."""
    return cents(price * rules.down_payment.uninsured_share, ROUND_CEILING)


def is_insured(deal: Deal, rules: MortgageRules) -> bool:
    return deal.down < deal.price * rules.down_payment.uninsured_share


def longest_insured_years(deal: Deal, rules: MortgageRules) -> int:
    rule = rules.insured_amortization
    allowed = {
        "nobody": False,
        "first_time_and_new_home": deal.first_time and deal.new_home,
        "first_time_or_new_home": deal.first_time or deal.new_home,
    }
    return rule.long_years if allowed[rule.long_for] else rule.years


def _surcharge(deal: Deal, rules: MortgageRules) -> Decimal:
    rule = rules.insured_amortization
    return rule.surcharge if deal.years > rule.years else ZERO


def _premium(deal: Deal, rules: MortgageRules) -> Decimal:
    if not is_insured(deal, rules):
        return ZERO
    borrowed = deal.price - deal.down

    def charge(covered: Decimal, tiers: Steps) -> Decimal:
        # No insurer takes a loan past the last tier. It is priced there, and fails the minimum down payment.
        share = next((share for limit, share in tiers if borrowed <= limit * deal.price), tiers[-1][1])
        return cents(max(ZERO, borrowed - covered) * (share + _surcharge(deal, rules)))

    return min(charge(*scale) for scale in _premium_scales(deal, rules))


def _premium_scales(deal: Deal, rules: MortgageRules) -> list[tuple[Decimal, Steps]]:
    """The ways to be charged, each with the part of the loan that it leaves out. The cheapest applies."""
    whole = (ZERO, rules.premium.tiers)
    return [whole, (deal.ported, rules.premium.ported_tiers)] if deal.ported else [whole]


def _taxed_price(deal: Deal, rules: MortgageRules) -> Decimal:
    if deal.new_home and rules.new_home.hst:
        return price_before_tax(deal.price, rules.new_home, first_time=deal.first_time)
    return deal.price


def _transfer_tax(price: Decimal, rebate_share: Decimal, rule: TransferTax) -> tuple[Decimal, Decimal]:
    tax = cents(_marginal(price, rule.brackets))
    return tax, cents(min(tax, rule.rebate) * rebate_share)


def _non_canadian_tax(price: Decimal, deal: Deal, rules: MortgageRules) -> Decimal:
    if not deal.non_canadian:
        return ZERO
    rule = rules.non_canadians
    return cents(price * (rule.ontario_share + (rule.toronto_share if deal.in_toronto else 0)))


def close(deal: Deal, rules: MortgageRules) -> Closing:
    premium = _premium(deal, rules)
    premium_tax = cents(premium * rules.premium_tax.share)
    price, share = _taxed_price(deal, rules), ZERO if deal.non_canadian else deal.rebate_share
    ontario, ontario_rebate = _transfer_tax(price, share, rules.ontario_tax)
    toronto, toronto_rebate = _transfer_tax(price, share, rules.toronto_tax) if deal.in_toronto else (ZERO, ZERO)
    fee, foreign = rules.toronto_fee.amount if deal.in_toronto else ZERO, _non_canadian_tax(price, deal, rules)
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
        toronto_fee=fee,
        non_canadian_tax=foreign,
        cash_to_close=deal.down + premium_tax + transfer + fee + foreign + deal.other_costs,
    )


def largest_down(deal: Deal, cash: Decimal, rules: MortgageRules) -> Decimal:
    """The most that `cash` can put down, up to `deal.down`, and still close. The legal minimum if none can."""
    closing = close(deal, rules)
    if closing.cash_to_close <= cash:
        return deal.down
    spare = cash - (closing.cash_to_close - deal.down - closing.premium_tax)
    # The premium's tax depends on the down payment, so solve for each tier and keep the best that fits.
    taxes = [
        ((share + _surcharge(deal, rules)) * rules.premium_tax.share, deal.price - covered)
        for covered, tiers in _premium_scales(deal, rules)
        for _, share in tiers
    ]
    solved = [cents((spare - tax * base) / (1 - tax), ROUND_FLOOR) for tax, base in [(ZERO, ZERO), *taxes]]
    least = minimum_down(deal.price, rules)
    near = [down + step for down in solved for step in (-CENT, ZERO, CENT) if least <= down + step <= deal.down]
    fits = (down for down in sorted(near, reverse=True) if close(replace(deal, down=down), rules).cash_to_close <= cash)
    return next(fits, least)
