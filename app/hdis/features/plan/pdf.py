"""The plan on two pages, to take to a partner or a broker."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from hdis.features.plan import words
from hdis.features.plan.action import Planning
from hdis.features.plan.charts import coping_chart, waiting_chart
from hdis_shared.base.formats import day_name, dollars
from hdis_shared.base.frozen import Frozen
from hdis_shared.base.typeset import typeset
from hdis_shared.charts import Chart
from hdis_shared.wording.notices import SYNTHETIC

_TEMPLATE = Path(__file__).with_name("plan.typ")
_LONGEST_NAME = 60


class _Figure(Frozen):
    svg: str
    caption: str


class _Sheet(Frozen):
    title: str
    subject: str
    notices: list[str]
    summary: list[str]
    facts: dict[str, str]
    waits: words.PlanTable
    waiting: list[str]
    waiting_chart: _Figure | None
    lease: list[str]
    lease_choices: list[str]
    to_do: list[str]
    tests: list[tuple[bool | None, str, str, str, str]]
    coping: list[str]
    coping_chart: _Figure | None
    month: words.PlanTable
    renewal: list[str]
    payments: words.PlanTable
    fine_print: list[str]


def _said(texts: Iterable[str | None]) -> list[str]:
    return [text for text in texts if text]


def _figure(chart: Chart | None, caption: str) -> _Figure | None:
    if chart is None:
        return None
    return _Figure(svg=replace(chart, width=340, height=185, font="Libertinus Serif").svg(), caption=caption)


def as_pdf(planning: Planning) -> bytes:
    plan, name = planning.plan, planning.household.profile.name
    purchase = plan.purchase
    limits = {"Comfortable price": plan.comfortable_price, "Lender's limit": plan.lender_limit}
    sheet = _Sheet(
        title=f"The plan for {name[:_LONGEST_NAME]}" if name else "Your plan",
        subject=f"{day_name(plan.as_of)}. {words.subject(planning)}",
        notices=_said([SYNTHETIC if plan.sample else None, planning.stale, *words.standing(planning)]),
        summary=words.summary(planning),
        facts={
            "Cash to close": dollars(purchase.cash_to_close),
            "Loan": dollars(purchase.loan),
            "Mortgage and bills, a month": dollars(purchase.monthly_cost),
            **{label: "Not checked" if price is None else dollars(price) for label, price in limits.items()},
        },
        waits=words.waits(plan),
        waiting=_said([" ".join(words.waiting_notes(planning)), words.against_not_buying(plan)]),
        waiting_chart=_figure(waiting_chart(planning), "What waiting gains, by the month you buy. Not forecasts."),
        lease=_said([words.lease(plan), words.rent_rise(plan)]),
        lease_choices=words.lease_choices(plan),
        to_do=words.to_do(planning)[:3],
        tests=[
            (row.test.passed, row.event, row.result, row.outcome, row.without)
            for row in words.tests(planning)
            if row.test.result != "does not apply"
        ],
        coping=_said([words.pay(planning), words.comfort_basis(plan)]),
        coping_chart=_figure(coping_chart(planning), "Your cash, if each event began on closing day."),
        month=words.month(planning),
        renewal=[words.renewal(plan), *words.prepayments(plan)],
        payments=words.renewal_payments(plan),
        fine_print=[
            f"Assumed: {'; '.join(words.assumptions(planning))}.",
            f"{words.NOT_COVERED} Not financial advice.",
        ],
    )
    return typeset(_TEMPLATE, sheet)
