"""Valuing a home that is not among the buyer's properties, testing the method, and learning its weights."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import cache

from hdis.features.property import surroundings
from hdis.home import Home
from hdis.pipeline import Pipeline
from hdis_services import journey
from hdis_services.journey import SalesFile
from hdis_services.journey.models.advice import Offer
from hdis_services.journey.models.reading import SheetReading
from hdis_services.journey.words.fields import HOME, LOCATION
from hdis_shared.base.errors import UserError
from hdis_shared.base.frozen import Frozen
from hdis_shared.mortgage.statement import highest_price
from hdis_shared.property.buyer import profile_for
from hdis_shared.property.sales import Dwelling, Lesson, Sale, Trial, Valuation
from hdis_shared.property.state import Details
from hdis_shared.property.store import PropertyStore


class Value(Valuation):
    offer: Offer | None
    sample: bool
    reading: SheetReading
    notes: tuple[str, ...]  # what was left out of the file, in words


class TestedValuation(Trial):
    reading: SheetReading
    notes: tuple[str, ...]
    lesson: Lesson | None


class Learned(Lesson):
    history: tuple[Lesson, ...]  # oldest first, this one last


class ValueRequest(Frozen):
    typed: dict[str, object]  # the home's features
    as_of: date | None = None
    buyer: str | None = None


def value(home: Home, file: SalesFile, request: ValueRequest, pipeline: Pipeline | None = None) -> Value:
    features, day = journey.parse_home(HOME | LOCATION, request.typed), request.as_of or home.today()
    pipeline = pipeline or home.pipeline(home.basis())
    around = replace(
        surroundings.of_buyer(home, pipeline, request.buyer or home.buyer_ids()[0], home.today()), today=day
    )
    if around.profile_error:
        raise UserError(around.profile_error)
    details = Details(**features, price=1)
    around = surroundings.of_home(home, pipeline, around, details, file.sales)
    weights = journey.weights_on(day, around.lessons)
    valuation = journey.value_home(Dwelling(**features), file.sales, day, weights, around.benchmark)
    profile = profile_for(details, around.profile)
    rate = around.market.rate if around.market else profile.mortgage_rate
    highest = None if rate is None else highest_price(profile, rate, home.today(), around.defaults)
    advice = journey.advise_offer(
        valuation, asking_price=details.asking_price, local=around.local, ceiling=highest.price if highest else None
    )
    return Value(
        **dict(valuation), offer=advice.offer, sample=around.sample, reading=file.reading, notes=tuple(file.notes)
    )


def learn(home: Home, sales: Sequence[Sale]) -> Learned:
    """Every attempt joins the history. Only one that did better is used."""
    store = PropertyStore(home.settings)
    lesson = journey.learn(sales, journey.weights_on(date.max, store.lessons()), home.today())
    store.add_lesson(lesson)
    return Learned(**dict(lesson), history=tuple(store.lessons()))


def try_out(home: Home, file: SalesFile, start: date, *, learning: bool = False) -> TestedValuation:
    """Learning sees only the sales before `start`, and each home only the benchmark as published by its day."""
    lesson = learn(home, [sale for sale in file.sales if sale.date < start]) if learning else None
    weights = journey.weights_on(start, PropertyStore(home.settings).lessons())
    dataset, local = home.pipeline(home.basis()).dataset, journey.in_the_gta(file.sales)
    published = cache(lambda segment, day: journey.benchmark_on(dataset, segment or "all", "gta", day))
    trial = journey.try_out(
        file.sales, start, weights, (lambda sale: published(sale.segment, sale.date)) if local else None
    )
    return TestedValuation(**dict(trial), reading=file.reading, notes=tuple(file.notes), lesson=lesson)
