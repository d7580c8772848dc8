import json
from datetime import timedelta

from hdis.features.notify import action as notify
from hdis.home import Home
from hdis_shared.property.state import Details, Property
from hdis_shared.property.store import Dossier, PropertyStore
from tests.support.receivers import Webhook
from tests.support.web_home import DAYS

ABLE = {"income": 190_000, "cash": 200_000, "price": 600_000}
SAVING = ABLE | {"cash": 20_000, "monthly_saving": 2_000}


def listed(hdis):
    return {line["id"]: line for line in json.loads(hdis("buyers", "list", "--json").out)["buyers"]}


def kinds(lines):
    return [(buyer, *(reason["kind"] for reason in line["attention"])) for buyer, line in lines.items()]


def test_those_who_need_attention_come_first_until_it_is_old_news(stocked, hdis, web):
    stocked.profile("changed", **ABLE)
    stocked.decide(DAYS["WAIT"], "--buyer=changed")
    for buyer in ("able", "calm", "closing", "holding", "unheard"):
        stocked.profile(buyer, **SAVING)
    stocked.decide(DAYS["BUY"], "--all")
    stocked.profile("able", **SAVING | {"cash": 200_000, "horizon_years": 2})
    stocked.decide(None, "--buyer=able")
    stocked.profile("broken", price="?")
    soon = stocked.today + timedelta(days=3)
    state = Property(id="Elm Street", buyer="closing", token="a", details=Details(price=5e5, closing=soon))
    PropertyStore(stocked.settings).add(Dossier(state))
    web.post("/quotes?buyer=holding", data={"lender": "Oak", "rate": "4.19", "term_years": "5", "expires": str(soon)})
    with Webhook() as hook:
        hook.status = 503
        notify.send_test(Home.from_env(), notify.add(Home.from_env(), notify.ChannelRequest(hook.url, "unheard")).id)

    assert [each[:2] for each in kinds(listed(hdis))] == [
        ("closing", "deadline"),
        ("holding", "rate_hold"),
        ("changed", "call_changed"),
        ("able", "newly_able"),
        ("unheard", "channel"),
        ("broken", "profile"),
        ("calm",),
    ]
    for text in (web.text("/buyers"), " ".join(hdis("buyers", "list").out.split())):
        assert all(part in text for part in ("Oak ends in 3 days", "changed from “Wait”", "own permission"))
    stocked.today += timedelta(days=31)
    assert [each for each in kinds(listed(hdis)) if each[1:]] == [("unheard", "channel"), ("broken", "profile")]


def test_the_figures_are_those_of_the_call_on_todays_numbers(stocked, hdis):
    stocked.profile("saver", **SAVING)
    ready = json.loads(hdis("decide", "--json").out)["purchase"]["readiness"]
    line = listed(hdis)["saver"]
    assert (line["shortfall"], line["ready_on"]) == (ready["plan"]["lacking"], ready["plan"]["ready_on"])
    assert (line["limit"], line["recorded"]) == (ready["highest"]["price"] // 1000 * 1000, True)
    stocked.profile("saver", **ABLE)
    line = listed(hdis)["saver"]
    assert (line["shortfall"], line["ready_on"], line["recorded"]) == (0, None, False)


def test_a_home_with_no_data_lists_its_buyers(empty, hdis, web):
    empty.profile("ann", name="Ann")
    empty.profile("bo", name="Ann")
    assert [(line["label"], line["action"]) for line in listed(hdis).values()] == [
        ("Ann (ann)", None),
        ("Ann (bo)", None),
    ]
    assert "No call yet" in web.text("/buyers", find="bo") and "Ann (ann)" not in web.text("/buyers", find="bo")
