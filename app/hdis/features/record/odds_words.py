"""The odds of a further fall."""

from hdis.features.record.odds_model import Likeness, Odds, Source
from hdis_shared.base.formats import counted, listed
from hdis_shared.model.turn import SignName

TITLE = "Odds of a further fall"
BASE_RATE = "This is the past, not a forecast, and it never changes the call."
SIGN_NAMES: dict[SignName, str] = {"prices": "prices", "supply": "homes for sale", "rates": "interest rates"}
_LIKE: dict[Likeness, str] = {
    "falling": "when prices had fallen and not yet turned",
    "open": "when a turn was open",
    "no_correction": "when prices were near their peak",
}


def title(odds: Odds) -> str:
    return "Odds of a fall" if odds.like == "no_correction" else TITLE


def figure(odds: Odds) -> str:
    """Short enough to stand alone in large type."""
    return "Not known" if odds.share is None else f"{odds.share:.0%}"


def sentence(odds: Odds) -> str:
    if odds.share is None:
        return f"There are too few past months {_LIKE[odds.like]} to give odds."
    further = "" if odds.like == "no_correction" else "further "
    return (
        f"In {_where(odds)}, {figure(odds)} of past months {_LIKE[odds.like]} were followed by a {further}fall of "
        "over 5% within two years."
    )


def spread(odds: Odds) -> str:
    """Empty if the markets are too few to say."""
    if odds.low is None or odds.high is None:
        return ""
    if f"{odds.low:.0%}" == f"{odds.high:.0%}":
        return f"In most markets it was {odds.low:.0%}."
    return f"It varies by market: from {odds.low:.0%} to {odds.high:.0%} in the middle half of them."


def basis(odds: Odds) -> list[str]:
    """What the figure rests on, for a reader who asks."""
    said = []
    if odds.first_month and odds.last_month:
        spells = counted(odds.spells, "separate calm spell" if odds.like == "no_correction" else "separate fall")
        years = " to ".join(dict.fromkeys((odds.first_month[:4], odds.last_month[:4])))
        together = " Markets move together, so even that overstates the evidence." * (odds.markets > 1)
        said.append(f"It rests on {counted(odds.months, 'month')} of {years}, from {spells}.{together}")
    if odds.source == "own":
        said.append("Only this region's own history was used. Import CREA's workbook to add the other boards.")
    if odds.skipped_signs:
        lacking = listed(SIGN_NAMES[sign] for sign in odds.skipped_signs)
        said.append(f"Those months were judged without the figures for {lacking}.")
    return [*said, BASE_RATE] if odds.share is not None else said


def _where(odds: Odds) -> str:
    places: dict[Source, str] = {
        "boards": counted(odds.markets, "Canadian market"),
        "files": counted(odds.markets, "market"),
        "own": "this region's own history",
        "sample": counted(odds.markets, "synthetic market"),
    }
    return places[odds.source]
