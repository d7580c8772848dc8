"""How often prices fell further after months like this one. It is a base rate, and no decision reads it."""

from typing import Literal

from hdis_shared.base.frozen import Frozen
from hdis_shared.model.turn import SignName

Likeness = Literal["falling", "open", "no_correction"]  # falling: a correction, with no turn open
Source = Literal["boards", "files", "own", "sample"]  # own: the buyer's market alone


class Odds(Frozen):
    like: Likeness
    source: Source
    skipped_signs: tuple[SignName, ...]  # those that the past months could not show
    months: int  # like this one, and with two years of prices after them
    spells: int  # the separate corrections, or calm stretches, that those months come from
    markets: int
    first_month: str | None
    last_month: str | None
    share: float | None  # followed by a fall of over 5% within two years; None if the months are too few to say
    # The middle half of the markets' own shares. None if the markets are too few.
    low: float | None
    high: float | None
