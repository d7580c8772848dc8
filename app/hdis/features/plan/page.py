"""Plan: three sentences, and then the charts. What is typed is tried at once, and saved only when asked."""

from collections.abc import Mapping
from typing import Any

from fastapi import Response

from hdis.features.buyers import action as buyers
from hdis.features.plan import charts, words
from hdis.features.plan.action import EVENTS, Planning
from hdis.features.plan.fields import EXTRAS, FLAGS, OF_A_PROPERTY, PLACES, Extras
from hdis.features.plan.pdf import as_pdf
from hdis.features.plan.text import as_data
from hdis.features.plan.trial import planned
from hdis.features.property.action import Properties
from hdis.web.feature import api_router, page_router
from hdis.web.permission import BUYER
from hdis.web.posted import Posted
from hdis.web.visit import Visit, Visitor
from hdis_shared.base.errors import FieldError, UserError
from hdis_shared.budget import words as budget_words
from hdis_shared.budget.household import Household
from hdis_shared.forms.merging import Submission
from hdis_shared.forms.reading import show_values

router, api = page_router(BUYER), api_router(BUYER)
WORDS = {"plan": words, "budget": budget_words}


def _shown(visit: Visit) -> dict[str, str]:
    saved = buyers.numbers_of(visit.file).typed
    return {key: text for key, text in saved.items() if key in FLAGS} | show_values(EXTRAS, Extras())


def _tried(visit: Visit) -> dict[str, str]:
    query = visit.request.query_params
    return Submission(FLAGS, {key: query[key].strip() for key in FLAGS if key in query}, _shown(visit)).changes


def _planning(visit: Visit, tried: Mapping[str, str], token: str | None) -> Planning:
    results, buyer = visit.results, visit.buyer
    home = Properties(visit.home, visit.buyer_id, results.pipeline).review(token) if token else None
    return planned(results.situation(buyer), results.today(buyer), tried, home, buyers.numbers_of(visit.file).written)


def _asked(visit: Visit, token: str | None) -> dict[str, list[str]]:
    """A figure that the saved numbers lack is asked for in the open, where it is needed."""
    household = Household.of(visit.results.today(visit.buyer), visit.results.basis.policy)
    profile = household.profile
    missing = budget_words.missing(household)
    if profile.incomes is None and profile.income is not None and profile.people > 1:
        missing.append("incomes")
    rent = [key for key in ("rent", "monthly_saving") if getattr(profile, key) is None and not profile.owns]
    elsewhere = {*missing, *rent, *(["rent"] if profile.owns else []), *(OF_A_PROPERTY if token else ())}
    places = {place: [key for key in keys if key not in elsewhere] for place, keys in PLACES.items()}
    return places | {"missing": missing, "rent": rent}


def _page(visit: Visit, tried: Mapping[str, str], token: str | None, mistakes: Mapping[str, str]) -> Response:
    planning = None
    try:
        planning = _planning(visit, tried, token)
    except FieldError as error:
        mistakes = {**error.by_field, **mistakes}
    return visit.render(
        "plan",
        422 if mistakes and tried else 200,
        planning=planning,
        property=token,
        events=(*EVENTS, "forced_sale"),
        tests={row.test.name: row for row in words.tests(planning)} if planning else {},
        waiting_chart=planning and charts.waiting_chart(planning),
        coping_chart=planning and charts.coping_chart(planning),
        event_charts=charts.event_charts(planning) if planning else {},
        fields=FLAGS,
        asked=_asked(visit, token),
        shown=_shown(visit),
        typed=tried,
        tried=tried,
        query={key: text or " " for key, text in tried.items()},  # a link leaves out what is empty
        savable=bool(tried.keys() - EXTRAS.keys()),
        mistakes=mistakes,
    )


@router.get("/plan")
def page(visit: Visitor, property: str | None = None) -> Response:
    return _page(visit, _tried(visit), property, {})


@router.post("/plan")
def save(visit: Visitor, form: Posted) -> Response:
    sent, token = form.submission(FLAGS), form["property"] or None
    own = sent._replace(typed={key: text for key, text in sent.typed.items() if key in FLAGS and key not in EXTRAS})
    try:
        tried = _planning(visit, own.changes, None).household.profile  # refuses what only a plan knows to be impossible
        if "living_costs" not in own.changes and tried.living_costs != visit.buyer.profile.living_costs:
            own = own._replace(typed={**own.typed, "living_costs": FLAGS["living_costs"].show(tried.living_costs)})
        buyers.save_numbers(visit.home, visit.buyer_id, own)
    except UserError as error:
        return _page(
            visit, sent.changes, token, error.by_field if isinstance(error, FieldError) else {"all": str(error)}
        )
    return visit.done(f"Your numbers are saved. {visit.record()}", "/plan", property=token)


@router.get("/plan.pdf")
def pdf(visit: Visitor, property: str | None = None) -> Response:
    return visit.download(as_pdf(_planning(visit, _tried(visit), property)), "plan.pdf", "application/pdf")


@api.get("/plan", summary="A buyer's plan, as `hdis plan --json` gives it")
def plan_json(visit: Visitor, property: str | None = None) -> dict[str, Any]:
    return as_data(_planning(visit, _tried(visit), property))
