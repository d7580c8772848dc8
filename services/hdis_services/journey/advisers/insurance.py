"""Home insurance quotes, like for like."""

from collections.abc import Sequence

from hdis_services.journey.advisers.current import current_and_earlier, same_name
from hdis_services.journey.models.advice import InsuranceAdvice, RatedCover
from hdis_services.journey.words.fields import LABELS
from hdis_services.journey.words.risks import risk
from hdis_shared.base.formats import listed
from hdis_shared.property.state import InsuranceQuote

YEARS_BETWEEN_CLAIMS = 10  # rough; it lets a cheap premium with a high deductible be compared with its opposite
# The least that counts as cover: 1 is any at all. These are rough rules, not an insurer's.
_EVERY_HOME: dict[str, float] = {"liability": 1_000_000, "contents": 1, "sewer_backup": 1}
_HOUSE: dict[str, float] = {"overland_water": 1, "rebuild_limit": 1, "guaranteed_replacement": 1}
_CONDO: dict[str, float] = {"improvements": 1, "loss_assessment": 1}


def advise_insurance(
    quotes: Sequence[InsuranceQuote],
    *,
    condo: bool,
    building_deductible: float | None = None,
    chosen: str | None = None,
) -> InsuranceAdvice:
    """Fewest gaps first, then the lowest cost. What a quote does not state is a question, not a gap."""
    wanted = _EVERY_HOME | (_CONDO | {"deductible_assessment": max(building_deductible or 0, 1)} if condo else _HOUSE)
    current, earlier = current_and_earlier(quotes, lambda quote: quote.insurer.casefold())
    usual = max((quote.deductible or 0 for quote in current), default=0)  # silence must not make a quote look cheaper
    rated = sorted((_rate(quote, wanted, usual) for quote in current), key=lambda quote: (len(quote.gaps), quote.cost))
    in_use = next((quote for quote in rated if same_name(quote.insurer, chosen)), rated[0])
    gaps = listed(LABELS[key].lower() for key in in_use.gaps)
    return InsuranceAdvice(
        quotes=tuple(rated),
        in_use=in_use,
        earlier=tuple(earlier),
        risks=(risk("insurance", "cover_gap", gaps),) if gaps else (),
    )


def _rate(quote: InsuranceQuote, wanted: dict[str, float], usual_deductible: float) -> RatedCover:
    stated = quote.model_dump(exclude_none=True)
    return RatedCover(
        **stated,
        cost=round(quote.premium + stated.get("deductible", usual_deductible) / YEARS_BETWEEN_CLAIMS, 2),
        gaps=tuple(key for key, least in wanted.items() if stated.get(key, least) < least),
        unknown=tuple(key for key in ("deductible", *wanted) if key not in stated),
    )
