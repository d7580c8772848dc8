"""What one employee in Ontario keeps of their pay, and of Employment Insurance. Amounts are a year's unless named."""

import math

import numpy as np

from hdis_shared.budget.rules import Brackets, BudgetRules, FederalTax, OntarioTax

WEEKS_A_MONTH = 52 / 12


def take_home(pay: float, rules: BudgetRules, *, deduction: float = 0) -> float:
    """After both taxes, CPP and EI. `deduction` comes off taxable income, as money put into an FHSA does."""
    cpp = rules.cpp
    pensionable = max(0.0, min(pay, cpp.limit) - cpp.exempt)
    second = cpp.second_share * max(0.0, min(pay, cpp.second_limit) - cpp.limit)
    deducted = cpp.deducted_share * pensionable + second
    premiums = cpp.share * pensionable + second + rules.ei_premium.share * min(pay, rules.ei_premium.limit)
    taxable, credited = max(0.0, pay - deducted - deduction), premiums - deducted
    federal = _federal(taxable, credited + min(pay, rules.federal_tax.employment), rules.federal_tax)
    return pay - premiums - federal - _ontario(taxable, credited, rules.ontario_tax)


def weekly_benefit(pay: float, share: float, rules: BudgetRules) -> int:
    """Before tax."""
    return round(share * min(pay, rules.ei_premium.limit) / 52)


def benefits_kept(pay: float, stages: Brackets, weeks: float, rules: BudgetRules) -> float:
    """All that EI pays for the first `weeks`, less the tax on such a benefit if it ran for a year."""
    total = 0.0
    for length, share in stages:
        yearly, paid = 52 * weekly_benefit(pay, share, rules), min(length, weeks)
        total += paid * (yearly - _federal(yearly, 0, rules.federal_tax) - _ontario(yearly, 0, rules.ontario_tax)) / 52
        weeks -= paid
    return total


def _by_bracket(taxable: float, brackets: Brackets) -> float:
    tops = [*(start for start, _ in brackets[1:]), math.inf]
    return sum(share * max(0.0, min(taxable, top) - start) for (start, share), top in zip(brackets, tops, strict=True))


def _federal(taxable: float, credited: float, rule: FederalTax) -> float:
    basic = float(np.interp(taxable, [start for start, _ in rule.brackets[-2:]], rule.basic))
    return max(0.0, _by_bracket(taxable, rule.brackets) - rule.brackets[0][1] * (basic + credited))


def _ontario(taxable: float, credited: float, rule: OntarioTax) -> float:
    tax = max(0.0, _by_bracket(taxable, rule.brackets) - rule.brackets[0][1] * (rule.basic + credited))
    tax += sum(share * max(0.0, tax - start) for start, share in rule.surtax)
    tax -= min(tax, max(0.0, 2 * rule.reduction - tax))
    health = 0.0
    for start, share, most in rule.health:
        if taxable > start:
            health = min(most, health + share * (taxable - start))
    return tax + health
