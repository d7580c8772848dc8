from datetime import date, datetime, time, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hdis_services.journey import parse_details
from hdis_shared.base.clock import TORONTO
from hdis_shared.base.errors import FieldError
from hdis_shared.base.settings import Settings
from hdis_shared.buyers.profile import Profile
from hdis_shared.property.business_days import business_day, closed_for
from hdis_shared.property.deadline_rules import deadlines_of
from hdis_shared.property.deadline_words import reminder_text
from hdis_shared.property.reminders import owed_reminders
from hdis_shared.property.state import Property
from hdis_shared.property.store import Dossier, PropertyStore

HOUSE = Profile(segment="freehold")


def state(**typed):
    return Property(id="12 Sample St", buyer="default", token="ab", details=parse_details({"price": 654_321} | typed))


def due(profile=HOUSE, **typed):
    return {each.name: each.due.value.isoformat() for each in deadlines_of(state(**typed), profile)}


def test_conditions_count_business_days_and_leave_out_family_day():
    assert due(accepted="2025-02-13", financing_days=3, inspection_days=1, closing="2025-04-15") == {
        "deposit": "2025-02-14",
        "inspection": "2025-02-14",
        "financing": "2025-02-19",
        "requisition": "2025-04-01",
        "insurance": "2025-04-08",
        "funds": "2025-04-14",
        "closing": "2025-04-15",
    }


@pytest.mark.parametrize("accepted", ["2027-03-13T18:00", "13 March 2027, 6 p.m.", "2027-03-13T23:00Z"])
def test_the_deposit_is_due_in_24_hours_through_a_weekend_and_a_change_of_clocks(accepted):
    assert due(accepted=accepted) == {"deposit": "2027-03-14T19:00:00-04:00"}


def test_sheltered_savings_add_their_deadlines_and_an_empty_condition_has_none():
    found = due(Profile(cash=9e4, fhsa=8000, rrsp=1000), accepted="2027-02-01", closing="2027-04-29")
    assert found["fhsa_withdrawal"] == found["hbp_withdrawal"] == "2027-04-15" and "status_certificate" not in found
    assert "status_certificate" not in due(Profile(), accepted="2027-02-01", status_days=0)


def test_the_agreements_own_date_rules():
    found = due(accepted="2027-02-01", financing_days=5, financing_due="2027-02-06 23:59")
    assert found["financing"] == "2027-02-06T23:59:00-05:00"


@pytest.mark.parametrize(
    ("typed", "key", "cause"),
    [
        ({"closing": "2027-04-18"}, "closing", "a Sunday.*Friday 16 April 2027 or Monday 19"),
        ({"closing": "2027-03-29"}, "closing", "Easter Monday"),
        ({"closing": "2027-08-02"}, "closing", "Civic Holiday"),
        ({"closing": "2027-09-30"}, "closing", "Truth and Reconciliation"),
        ({"closing": "2027-11-11"}, "closing", "Remembrance"),
        ({"accepted": "2027-03-02", "closing": "2027-03-01"}, "closing", "after the acceptance"),
        (
            {"accepted": "2027-03-02", "closing": "2027-03-04", "financing_days": 5},
            "financing_days",
            "after the closing",
        ),
        ({"accepted": "2027-03-02", "inspection_due": "2027-03-01"}, "inspection_due", "before the acceptance"),
        ({"accepted": "9999-12-31"}, "accepted", "Check the year"),
        ({"accepted": "2027-03-02 25:00"}, "accepted", "no such time"),
        ({"financing_days": "2.5"}, "financing_days", "whole number"),
        ({"deposit": "700k"}, "deposit", "more than the price"),
        ({"deposit": "5"}, "deposit", "5%"),
        ({"price": "nan"}, "price", "not a number"),
    ],
)
def test_impossible_terms_are_refused_under_their_field(typed, key, cause):
    with pytest.raises(FieldError, match=cause) as refusal:
        state(**typed)
    assert list(refusal.value.by_field) == [key]


@given(accepted=st.dates(date(2024, 1, 1), date(2032, 1, 1)), days=st.integers(1, 5), wait=st.integers(5, 70))
def test_every_deadline_lies_between_acceptance_and_closing(accepted, days, wait):
    closing = business_day(accepted, wait)
    found = due(Profile(cash=1e4, fhsa=1e4), accepted=accepted, financing_days=days, closing=closing)
    found = {name: datetime.fromisoformat(day).date() for name, day in found.items()}
    assert all(accepted < day <= closing for day in found.values())
    assert not any(closed_for(found[name]) for name in found.keys() - {"deposit", "status_certificate"})


def at(day, hour):
    return datetime.combine(day, time(hour), TORONTO)


def reminders_over(settings, days):
    sent = []
    for day in days:
        for reminder in owed_reminders(settings, at(day, 12)):
            PropertyStore(settings).mark_reminded(reminder)
            sent.append(reminder)
    return [(each.days_ahead, each.days_left) for each in sent if each.deadline == "closing"]


def test_a_deadline_is_reminded_of_three_days_and_one_day_ahead_once_each_and_again_if_it_moves():
    settings, closing = Settings.from_env(), date(2027, 4, 15)
    store = PropertyStore(settings)
    store.add(Dossier(state(closing=closing)))
    assert reminders_over(settings, [closing + timedelta(days=n // 2) for n in range(-10, 6)]) == [(3, 3), (1, 1)]
    store.update("ab", lambda _: Dossier(state(closing="2027-04-16")))
    assert reminders_over(settings, [closing]) == [(1, 1)]  # too late for the earlier one


def test_a_ticked_deadline_is_not_reminded_of_and_a_faulty_profile_silences_nothing():
    settings, ticked = Settings.from_env(), {"done": {"deposit": date(2027, 4, 12)}}
    PropertyStore(settings).add(Dossier(state(accepted="2027-04-12", financing_days=2).model_copy(update=ticked)))
    settings.buyers.mkdir()
    (settings.buyers / "default.toml").write_text("income = [")
    [reminder] = owed_reminders(settings, at(date(2027, 4, 12), 12))
    assert reminder.deadline == "financing"
    assert not any(secret in reminder.model_dump_json() for secret in ("Sample", "654"))


def owed(day, hour):
    return [(each.deadline, each.days_ahead) for each in owed_reminders(Settings.from_env(), at(day, hour))]


def test_reminders_go_in_the_morning_and_never_after_the_hour():
    PropertyStore(Settings.from_env()).add(Dossier(state(deposit_due="2027-04-15 18:00")))
    assert [owed(date(2027, 4, 12), hour) for hour in (0, 8, 9)] == [[], [], [("deposit", 3)]]
    assert [owed(date(2027, 4, 14), hour) for hour in (0, 9)] == [[("deposit", 3)], [("deposit", 1)]]
    assert [owed(date(2027, 4, 15), hour) for hour in (17, 19)] == [[("deposit", 1)], []]


def test_an_acceptance_that_is_only_planned_sends_no_reminder():
    PropertyStore(Settings.from_env()).add(Dossier(state(accepted="2027-04-14 18:00")))
    assert owed(date(2027, 4, 13), 12) == owed(date(2027, 4, 14), 12) == []
    assert owed(date(2027, 4, 14), 19) == [("deposit", 1)]


@pytest.mark.parametrize(
    ("name", "may_be_sent", "said"),
    [
        ("Elm", True, "For Elm:"),
        ("12 Elm", True, "For the condo in Mississauga:"),
        ("Elm", False, "For the condo in Mississauga:"),
    ],
)
def test_a_reminder_gives_the_hour_and_says_which_home_but_never_its_address(name, may_be_sent, said):
    home = state(accepted="2027-04-14 18:00", address="12 Elm", place="Mississauga", home_type="condo")
    home = home.model_copy(update={"id": name, "name_in_reminders": may_be_sent})
    title, body = reminder_text(home, deadlines_of(home, HOUSE)[0], date(2027, 4, 14))
    assert title == "Due tomorrow by 6:00 p.m.: deliver the deposit"
    assert body.startswith(said) and "15 April 2027, 6:00 p.m. The" in body and "12" not in body
