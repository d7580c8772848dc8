"""One figure, one source: the pages, the memo, the terminal and the JSON tell a buyer the same thing."""

import json
import math
import random
import re
from typing import NamedTuple

import pytest

from hdis_shared.base.formats import dollars
from hdis_shared.wording import call
from tests.support.memo_cases import pdf_pages
from tests.support.web_home import DAYS

# 20% down takes twice the cash that they have, and their income alone would carry a higher price.
SHORT_OF_TWENTY = {
    "price": 650_000,
    "down_payment": "20%",
    "cash": 70_000,
    "income": 190_000,
    "in_toronto": True,
    "first_time_buyer": True,
    "rent": 2_600,
    "monthly_saving": 1_500,
}
DOLLARS = r"\$(\d[\d,]*\d(?:\.\d\d)?|\d)"
# The words by which a reader knows each amount, wherever it stands. Every place that has them must have the amount.
MARKS = {
    "price": ("(?:Your price:?|Typical price:|(?<![a-z] )Price) $", "home at $", "(?:afford|buy at|say yes to) $"),
    "down": ("Down payment:? $", r"(?:home at \S+|Mortgage and bills,) with $ down", r"a month \S+ With $ down"),
    "monthly": (r"Monthly cost(?: at \S+%| of owning)?:? $", "Owning, a month $", "Each month $", "costs $ a month"),
    "to_close": ("Cash to close:? $", "the $ to close"),
    "short": ("You are $ short of the cash",),
    "to_save": ("Save $ more, to",),
    "limit": (
        "lender.s limit(?: for you is about)? $",
        "lender would go to $",
        "is $, which is also the lender's",
        "Highest price you qualify for: $",
    ),
    "comfortable": ("[Cc]omfortable price(?: is)? $", "Look at homes up to $"),
    "loss": ("Loss, one time in four $", "Loss in a fixed test $", ": $ on (?:your price|a typical home|the step up)"),
}
VERDICT = re.compile(
    r"You can afford \S+ if you put \S+ down|You cannot buy at \S+ with \S+ down|\S+ would be a stretch"
    r"|(?:You (?:can|cannot|cannot yet) afford|A lender would say yes to|You have the cash for"
    r"|Your income qualifies for|No lender can make this loan on|You can pay) \$[\d,]*\d|Not checked: can you afford it"
)
# What each must show, of the amounts that this buyer has.
SHOWS = {
    "the call": {"price", "monthly", "to_close", "short", "loss"},
    "Plan": {"price", "down", "limit", "comfortable"},
    "Cost": {"monthly", "to_close", "short", "limit"},
    "the memo": {"price", "down", "monthly", "to_close", "short", "loss"},
    "decide": {"price", "monthly", "short", "loss"},
}


def renter(draw):
    price = draw.randrange(400_000, 900_000)
    known = {"income": draw.randrange(90_000, 260_000), "cash": draw.randrange(30_000, 260_000)}
    maybe = {
        "price": price,
        "down_payment": draw.choice(["12.5%", "20%", 100_000]),
        "rent": draw.randrange(1_800, 3_200),
        "living_costs": draw.randrange(1_800, 4_500),
        "monthly_debts": draw.randrange(900),
        "first_time_buyer": draw.random() < 0.7,
        "mortgage_rate": round(draw.uniform(3.5, 6), 2),
        "place": "mississauga",
    }
    return known | {key: value for key, value in maybe.items() if draw.random() < 0.65} | {"risk_tolerance_pct": 25}


def owner(draw):
    value = draw.randrange(500_000, 900_000, 500)
    return {
        "segment": "freehold",
        "price": value + draw.randrange(50_000, 500_000, 50),
        "income": draw.randrange(120_000, 320_000),
        "cash": draw.randrange(10_000, 150_000),
        "living_costs": draw.randrange(2_500, 6_000),
        "current_home_value": value,
        "current_mortgage": draw.randrange(0, value * 3 // 4),
        "current_rate": round(draw.uniform(2, 6), 2),
        "risk_tolerance_pct": 25,
    }


class Told(NamedTuple):
    pages: dict
    commands: dict
    decision: dict
    cost: dict
    plan: dict


def ask(web, hdis, buyer):
    def run(command, *flags):
        result = hdis(command, "--buyer", buyer, *flags)
        assert result.code == 0, result.err
        return json.loads(result.out) if flags else " ".join(result.out.split())

    commands = {name: run(name) for name in ("decide", "cost", "plan", "memo")}
    paths = {"the call": "/", "Plan": "/plan", "Cost": "/cost", "the memo's page": "/memos/draft"}
    pages = {name: web.text(path, buyer=buyer) for name, path in paths.items()}
    return Told(pages, commands, *(run(name, "--json") for name in ("decide", "cost", "plan")))


def amounts_of(purchase, told):
    """Each as it should be written: what must be brought is rounded up, and a limit down."""
    ready, fall = purchase["readiness"], told.decision["montecarlo"]["precedents"]["low_p25"]
    cash = next((each for each in purchase["financing"]["conditions"] if each["name"] == "cash"), {"met": True})
    saving = ready["plan"] if ready["plan"] and ready["plan"]["smaller_down"] is None else {"lacking": 0}
    exposure = purchase["price"] - (purchase["sale"]["value"] if purchase["sale"] else 0)
    found = {
        "price": purchase["price"],
        "down": purchase["down_payment"],
        "monthly": purchase["monthly_cost"],
        "to_close": purchase["cash_to_close"],
        "short": None if cash["met"] else round(cash["threshold"] - cash["value"], 2),
        "to_save": saving["lacking"],
        "limit": ready["highest"] and ready["highest"]["price"] // 1_000 * 1_000,
        "comfortable": told.plan["comfortable_price"],
        "loss": round(-fall * exposure, -2),
    }
    return {name: amount for name, amount in found.items() if amount}


def disagreements(text, amounts, must_show):
    for name, marks in MARKS.items():
        found = [each for mark in marks for each in re.findall(mark.replace("$", DOLLARS), text)]
        amount = amounts.get(name, 0)
        whole = math.ceil(amount) if name in {"down", "short", "to_save"} else round(amount)
        if wrong := set(found) - {f"{whole:,}", f"{amount:,.2f}"}:
            yield f"{name} is {wrong}, not {amount}"
        if amount and name in must_show and not found:
            yield f"{name} is missing"


def check_amounts(told):
    decided, planned = (amounts_of(each["purchase"], told) for each in (told.decision, told.plan))
    texts = told.pages | told.commands
    like = {"plan": "Plan", "cost": "Cost", "memo": "the memo", "the memo's page": "the memo"}
    found = [
        f"{where}: {problem}"
        for where, text in texts.items()
        for kind in [like.get(where, where)]
        for problem in disagreements(text, planned if kind == "Plan" else decided, SHOWS[kind])
    ]
    assert not found, "\n".join(found)


def check_json(told, web, buyer):
    purchase = told.decision["purchase"]
    assert web.get("/api/decision", params={"buyer": buyer}).json()["assessment"] == told.decision
    assert web.get("/api/plan", params={"buyer": buyer}).json() == told.plan
    for key in ("price", "down_payment", "monthly_cost", "cash_to_close", "financing", "readiness"):
        assert told.cost[key] == purchase[key], key
    highest = purchase["readiness"]["highest"]
    assert told.plan["lender_limit"] == (highest["price"] // 1_000 * 1_000 if highest else 0)
    if told.plan["down_payment_advised"]:  # the plan tests the down payment that the verdict advises, and says so
        down = f"${math.ceil(told.plan['purchase']['down_payment']):,} down"
        assert f"This plan puts {down}" in told.pages["Plan"] and f"if you put {down}" in told.pages["the call"]
        assert f"With this plan's {down}: " in told.pages["Plan"]
        monthly = f"down takes the monthly cost to {dollars(told.plan['purchase']['monthly_cost'])}"
        assert all(monthly in text for text in (*told.pages.values(), told.commands["memo"]))
    else:
        assert told.plan["purchase"] == purchase


def check_plans_pdf(told, web, buyer):
    purchase, text = told.plan["purchase"], " ".join(pdf_pages(web.get("/plan.pdf", params={"buyer": buyer}).content))
    assert " ".join(dollars(purchase[key]) for key in ("cash_to_close", "loan", "monthly_cost")) in text


def check_call_and_verdict(told):
    action = told.decision["decision"]["action"]
    title = call.name(action, owner=told.decision["purchase"]["sale"] is not None)
    assert told.plan["call"] == action
    assert f"**{title}.**" in told.commands["memo"] and f"{title.upper()}: " in told.commands["decide"]
    assert title in told.pages["the call"]
    verdicts = {where: set(VERDICT.findall(text)) for where, text in (told.pages | told.commands).items()}
    [verdict] = verdicts["the call"]
    wrong = {where: said for where, said in verdicts.items() if said != {verdict}}
    assert wrong in ({}, {"Plan": set(), "plan": set()})  # a plan gives a verdict only when a lender says no


def check_worklist(told, web, buyer):
    purchase, page = told.decision["purchase"], web.get("/buyers").text
    amounts = amounts_of(purchase, told)
    [row] = [row for row in re.findall(r"<tr.*?</tr>", page, re.DOTALL) if f"<bdi>{buyer}</bdi>" in row]
    row = " ".join(re.sub(r"<[^>]+>", " ", row).split())
    assert call.name(told.decision["decision"]["action"], owner=purchase["sale"] is not None) in row
    wanted = [amounts.get(name) for name in ("limit", "to_save")]
    plan = purchase["readiness"]["plan"]
    if plan and (down := plan["smaller_down"] or plan["down_payment"]) != purchase["down_payment"]:
        wanted.append(down)  # without it, the shortfall would contradict the call's
    assert [amount for amount in wanted if amount and f"${math.ceil(amount):,}" not in row] == []


def check_buyers(stocked, web, hdis, market, profiles):
    stocked.today, actions = DAYS[market], set()
    for buyer, profile in profiles.items():
        stocked.profile(buyer, **profile)
    for buyer in profiles:
        told = ask(web, hdis, buyer)
        check_json(told, web, buyer)
        check_plans_pdf(told, web, buyer)
        check_amounts(told)
        check_call_and_verdict(told)
        check_worklist(told, web, buyer)
        assert bool(told.decision["data"]["stale"]) == (market == "stale")
        actions.add(told.decision["decision"]["action"])
    assert any(action.startswith("BUY") for action in actions) == (market == "BUY")


def generated(seed, count):
    draw = random.Random(seed)
    return {f"{kind.__name__}{nth}": kind(draw) for nth in range(count) for kind in (renter, owner)}


@pytest.mark.parametrize("market", ["WAIT", "BUY", "stale"])
def test_every_place_gives_the_same_call_verdict_and_amounts(stocked, web, hdis, market):
    check_buyers(stocked, web, hdis, market, {"short": SHORT_OF_TWENTY, **generated(market, 1)})


@pytest.mark.long
@pytest.mark.timeout(900)
@pytest.mark.parametrize("market", ["WAIT", "BUY", "stale"])
def test_so_it_does_for_many_buyers(stocked, web, hdis, market):
    check_buyers(stocked, web, hdis, market, generated(f"many {market}", 6))
