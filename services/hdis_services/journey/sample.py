"""Two synthetic properties for the sample: one being weighed, and one bought on conditions."""

from datetime import date, datetime, time, timedelta

from hdis_shared.base.clock import TORONTO
from hdis_shared.mortgage.quotes import LoanQuote
from hdis_shared.property.business_days import business_day
from hdis_shared.property.deadlines import Moment
from hdis_shared.property.loan_quotes import DatedQuote
from hdis_shared.property.sales import Sale
from hdis_shared.property.state import Certificate, Change, Details, Finding, InsuranceQuote, Property
from hdis_shared.property.store import Dossier

# Days ago, floor area, bedrooms, bathrooms, parking, year built, and how far the price strays from the rule below.
_SOLD = (
    (12, 1.01, 2, 2, 1, 2012, 0.012),
    (26, 0.90, 2, 1, 1, 2012, -0.015),
    (41, 1.12, 2.5, 2, 1, 2016, 0.021),
    (55, 0.96, 2, 2, 0, 2009, -0.008),
    (78, 1.05, 2, 2, 1, 2012, -0.024),
    (104, 0.84, 1.5, 1, 1, 2016, 0.017),
    (139, 1.20, 3, 2, 2, 2005, 0.004),
    (170, 0.99, 2, 2, 1, 2009, -0.011),
)


def _sales(home: Details, worth: float, street: str, today: date) -> list[Sale]:
    return [
        Sale(
            address=f"{number} {street}",
            date=today - timedelta(days=days),
            price=round(worth * size**0.6 * (1 + 0.03 * (parking - 1) + stray - days / 20_000), -3),
            segment=home.segment,
            floor_area=round((home.floor_area or 0) * size, -1),
            bedrooms=bedrooms + (home.bedrooms or 0) - 2,
            bathrooms=bathrooms,
            parking=parking,
            year_built=built,
        )
        for number, (days, size, bedrooms, bathrooms, parking, built, stray) in enumerate(_SOLD, 11)
    ]


def sample_quotes(today: date) -> list[DatedQuote]:
    short, long = business_day(today, 33), business_day(today, 60)  # one hold ends before the condo's closing
    quotes = (
        LoanQuote(lender="Sample Lender A", rate=4.09, term_years=5, expires=short),
        LoanQuote(lender="Sample Lender B", rate=4.24, term_years=5, cash_back=1_500, expires=long),
    )
    return [DatedQuote(quote=quote, entered=business_day(today, -2)) for quote in quotes]


def sample_dossiers(buyer: str, today: date) -> list[Dossier]:
    accepted, closing = business_day(today, -2), business_day(today, 40)
    added = (Change(at=datetime.combine(accepted - timedelta(days=7), time(19), TORONTO), section="details"),)
    both = {"bathrooms": 2, "parking": 1, "year_built": 2012, "notes": "A made-up home, with made-up sales and quotes."}
    condo = Details(
        **both,
        address="1 Sample Street, unit 101",
        place="c01",
        home_type="condo",
        segment="condo",
        floor_area=780,
        bedrooms=2,
        asking_price=619_000,
        price=602_000,
        property_tax=2_940,
        tax_paid=0,
        condo_fee=585,
        deposit=30_000,
        accepted=Moment(day=accepted, at=time(18)),
        financing_days=5,
        inspection_days=5,
        status_days=8,
        closing=closing,
    )
    townhouse = Details(
        **both,
        address="2 Example Lane",
        place="mississauga",
        home_type="condo_townhouse",
        segment="townhouse",
        floor_area=1_250,
        bedrooms=3,
        asking_price=749_000,
        price=735_000,
        property_tax=4_100,
        condo_fee=340,
    )
    cover = {
        "liability": 2_000_000,
        "contents": 50_000,
        "improvements": 75_000,
        "loss_assessment": 100_000,
        "entered": accepted,
    }
    bought = Property(
        id="sample-condo",
        buyer=buyer,
        token="5a3b1e000001",
        details=condo,
        insurance_quotes=(
            InsuranceQuote(**cover, insurer="Sample Insurer A", premium=372, deductible=1_000, sewer_backup=False),
            InsuranceQuote(
                **cover,
                insurer="Sample Insurer B",
                premium=456,
                deductible=1_000,
                sewer_backup=True,
                deductible_assessment=25_000,
            ),
        ),
        findings=(
            Finding(
                what="The heat pump is near the end of its life",
                severity="major",
                low=3_500,
                high=5_500,
                entered=today,
                price_then=condo.price,
            ),
            Finding(
                what="The bathtub needs new caulking",
                severity="minor",
                low=100,
                high=200,
                entered=today,
                price_then=condo.price,
            ),
        ),
        certificate=Certificate(
            arrears=0, special_assessment=0, fee_rise=6, lawsuits=False, kitec=False, entered=today
        ),
        done=dict.fromkeys(("preapproval", "visit", "questions", "lawyer", "deposit"), accepted),
        history=added,
    )
    weighed = Property(
        id="sample-townhouse",
        buyer=buyer,
        token="5a3b1e000002",
        details=townhouse,
        done=dict.fromkeys(("preapproval", "visit"), accepted),
        history=added,
    )
    return [
        Dossier(bought, _sales(condo, 608_000, "Sample Street", today)),
        Dossier(weighed, _sales(townhouse, 722_000, "Example Lane", today)),
    ]
