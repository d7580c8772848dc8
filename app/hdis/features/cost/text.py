"""A purchase's cost as the terminal shows it."""

from collections.abc import Iterator

from hdis.features.cost import moving_words as moving
from hdis.features.cost import words
from hdis.features.cost.action import Costing, CostReport
from hdis.terminal.layout import columns, paragraph
from hdis_shared.base.formats import capital, dollars, to_the_cent
from hdis_shared.base.money import dollars_up
from hdis_shared.mortgage import affording_words as affording
from hdis_shared.mortgage import tenure_words as tenure
from hdis_shared.mortgage.quote_parsing import FREQUENCY_LABELS
from hdis_shared.wording.notices import SYNTHETIC


def as_text(costing: Costing) -> str:
    cost, purchase = costing.report, costing.purchase
    sums = (words.loan(cost), words.closing(cost), words.sale(cost), words.funds(cost), words.monthly(cost))
    against = [tenure.tie(purchase), tenure.if_prices_go_nowhere(purchase)] if purchase.rent is not None else []
    to_do = [*affording.steps(cost), *moving.advice(cost), affording.tax_credit(cost)]
    blocks = [
        [SYNTHETIC, words.deal(cost)] if cost.sample else [words.deal(cost)],
        *(list(_sum(each)) for each in sums if each),
        list(_payments(cost)),
        [paragraph(line) for line in _checks(costing)],
        [paragraph(line, "  - ") for line in to_do if line],
        [paragraph(" ".join(filter(None, against)))] if against else [],
        [paragraph(line) for line in (words.assumed(cost.assumed), words.provenance(cost)) if line],
        [paragraph(f"{affording.NOT_COVERED} Not financial advice.")],
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block)


def _sum(found: words.Sum) -> Iterator[str]:
    yield f"{found.title:<32}{to_the_cent(found.total):>16}"
    yield from (f"  {label:<30}{amount:>16,.2f}" for label, amount in found.lines.items())


def _payments(cost: CostReport) -> Iterator[str]:
    if cost.frequency != "monthly" and cost.payment_plans:
        rows = [
            [
                capital(FREQUENCY_LABELS[p.frequency]),
                to_the_cent(p.payment),
                words.duration(p.months),
                dollars(p.interest),
            ]
            for p in cost.payment_plans
            if p.frequency in {"monthly", cost.frequency}
        ]
        yield from columns([["Paying", "Each payment", "Repaid in", "Interest at this rate"], *rows], "<><>", indent="")


def _checks(costing: Costing) -> Iterator[str]:
    cost, found = costing.report, costing.answer
    yield f"{found.title}{'' if found.title.endswith('?') else '.'} {found.detail}"
    yield from filter(None, [words.stress_test(cost)])
    if most := cost.highest:
        limit = f", set by {affording.limits(most)}" if most.limited_by else ""
        down = min(most.down_payment, most.round_price)
        yield f"Highest price you qualify for: {dollars(most.round_price)} with {dollars_up(down)} down{limit}."
