"""The kinds of field. One goes in the `Annotated` of a model's attribute, and reads and prints its value.

Limits apply to what is typed. What is already stored opens whatever it holds.
"""

import re
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from datetime import date
from decimal import ROUND_CEILING
from typing import Any, ClassVar, Literal, Self

from hdis_shared.base.errors import UserError, nearest, quoted
from hdis_shared.base.frozen import Frozen
from hdis_shared.base.money import cents, exact, show
from hdis_shared.base.text import plain_words, printable
from hdis_shared.forms import grammar
from hdis_shared.tables.numbers import UnitSign

Box = Literal["text", "number", "lines", "date", "month", "yes_or_no", "choice"]
MOST_DOLLARS = 1_000_000_000


@dataclass(frozen=True, eq=False)
class Field:
    label: str
    hint: str = ""  # whole sentences, with what is assumed if it is left out
    _: KW_ONLY
    example: str = ""
    flag: str = ""  # a short one, besides the one made from its key
    needed: bool = False  # `fields_of` sets this where the model has no default
    box: ClassVar[Box] = "text"

    def read(self, value: object) -> Any:
        """Typed text or a file's value, checked; None if it is empty. The error does not name the field."""
        if isinstance(value, list | tuple | dict):
            raise UserError("It takes one value, not several. Remove the brackets.")
        if isinstance(value, int) and abs(value) >= 10**15:  # Python refuses to turn the longest into text
            raise UserError("That number is far too large.")
        return None if value is None or not str(value).strip() else self.parse(value)

    def show(self, value: Any) -> str:
        """Text that `read` takes back as the same value."""
        return "" if value is None else self.text(value)

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)

    def parse(self, value: object) -> Any:
        raise NotImplementedError

    def text(self, value: Any) -> str:
        return str(value)

    @property
    def takes(self) -> str:
        """What to type, as a phrase for a flag's help or a file's comment."""
        return f"like {self.example}" if self.example else ""

    @property
    def summary(self) -> str:
        return f"{self.label} ({self.takes})" if self.takes else self.label

    @property
    def suggestions(self) -> list[str]:
        return []


@dataclass(frozen=True, eq=False, kw_only=True)
class Text(Field):
    longest: int = 120

    def parse(self, value: object) -> str | None:
        lines = str(value).splitlines() if self.box == "lines" else [str(value)]
        joiner = "\N{ZERO WIDTH JOINER}"  # part of some emoji and names
        kept = (joiner.join(map(printable, line.split(joiner))) for line in lines)
        text = "\n".join(" ".join(line.split()) for line in kept).strip(f"\n {joiner}")
        if len(text) > self.longest:
            raise UserError(f"That is too long. Use at most {self.longest:,} characters.")
        return text or None


@dataclass(frozen=True, eq=False, kw_only=True)
class Lines(Text):
    longest: int = 4_000
    box = "lines"


@dataclass(frozen=True, eq=False, kw_only=True)
class Number(Field):
    least: float = 0
    most: float = MOST_DOLLARS
    smallest: float = 0  # any size below it but zero is a slip of unit, such as 0.045 for 4.5%
    period: grammar.AmountPeriod | None = None  # what an amount is for, or what a plain number counts
    unit: ClassVar[UnitSign] = ""
    box: ClassVar[Box] = "number"

    def parse(self, value: object) -> Any:
        try:
            number = self.number(value)
        except UserError as error:
            raise UserError(f"{error} {self._advice}".strip()) from None
        if self.least <= number <= self.most and not 0 < abs(number) < self.smallest:
            return number
        size = "large" if number > self.most else "small"
        start = self.text(max(self.least, self.smallest) if self.least >= 0 else self.least)
        limits = f"{start} or more" if size == "small" else f"at most {self.text(self.most)}"
        limits = f"from {start} to {self.text(self.most)}" if self.most < MOST_DOLLARS else limits
        said = f"{quoted(value)} looks too {size}.", self.slip(number) or f"It can be {limits}.", self._advice
        raise UserError(" ".join(said).strip())

    def number(self, value: object) -> float:
        return grammar.number(value, self.unit, self.period, large=self.most >= 1_000)

    def slip(self, number: float) -> str:
        """What a number in the wrong unit probably meant."""
        return ""

    def text(self, value: Any) -> str:
        return f"{exact(value).normalize():f}{self.unit}"

    @property
    def takes(self) -> str:
        each, counts = (f" a {self.period}", f"in {self.period}s") if self.period else ("", "")
        unit = {"$": f"in dollars{each}", "%": f"in percent{each}"}.get(self.unit, counts)
        return ", ".join(filter(None, (unit, super().takes)))

    @property
    def _advice(self) -> str:
        return f"Write it {self.takes}." if self.takes else ""


class Whole(Number):
    def parse(self, value: object) -> int:
        if not (number := super().parse(value)).is_integer():
            raise UserError(f"{quoted(value)} is not a whole number. {self._advice}".strip())
        return int(number)


class Dollars(Number):
    unit = "$"

    def slip(self, number: float) -> str:
        least = max(self.least, self.smallest)
        meant = least >= 1_000 and 0 < number < 2_000 and number * 1_000 >= least
        return f"For {show(number * 1_000)}, write {number:g}k." if meant else ""

    def text(self, value: Any) -> str:
        return show(value)


@dataclass(frozen=True, eq=False, kw_only=True)
class Percent(Number):
    most: float = 100
    unit = "%"

    def slip(self, number: float) -> str:
        return f"For {number * 100:g} percent, write {number * 100:g}%." if 0 < number < 1 else ""


@dataclass(frozen=True, eq=False, kw_only=True)
class Fraction(Number):
    """Held as 0 to 1, and printed in percent."""

    most: float = 1
    box = "text"

    def number(self, value: object) -> float:
        return grammar.fraction(value)

    def slip(self, number: float) -> str:
        return f"For {number:g} percent, write {number:g}%." if 2 <= number <= 100 else ""

    def text(self, value: Any) -> str:
        return f"{(exact(value) * 100).normalize():f}%"


class Share(Frozen):
    """A part of some whole, such as the price, that follows the whole when it changes."""

    percent: float

    def __str__(self) -> str:
        return f"{exact(self.percent).normalize():f}%"


def in_dollars(amount: float | Share, whole: float) -> float:
    """A share is rounded up to the cent, so that 20% never tests as less than 20%."""
    if isinstance(amount, Share):
        return float(cents(exact(whole) * exact(amount.percent) / 100, ROUND_CEILING))
    return amount


@dataclass(frozen=True, eq=False, kw_only=True)
class DollarsOrShare(Dollars):
    """Gives a float or a `Share`. A bare 20 could be either, so it is questioned."""

    most_percent: float = 100
    box = "text"

    def parse(self, value: object) -> float | Share:
        if isinstance(value, str):
            value = re.sub(r"(?i)\s*(?:down|of the (?:price|loan))\s*$", "", value[: grammar.LONGEST_NUMBER + 1])
        if grammar.is_percent(value):
            return Share(percent=Percent(self.label, most=self.most_percent).parse(value))
        amount: float = super().parse(value)
        if 0 < amount <= self.most_percent and "$" not in str(value):
            raise UserError(f"{quoted(value)} could be dollars or a share. {self.slip(amount)}")
        return amount

    def slip(self, number: float) -> str:
        if not 0 < number <= self.most_percent:
            return super().slip(number)
        percent = number if number >= 1 or number * 100 > self.most_percent else number * 100
        return f"For {percent:g} percent, write {percent:g}%."

    def text(self, value: Any) -> str:
        return str(value) if isinstance(value, Share) else show(value)

    @property
    def takes(self) -> str:
        return super().takes.replace("dollars", "dollars or as a share")


class YesNo(Field):
    box: ClassVar[Box] = "yes_or_no"

    def parse(self, value: object) -> bool:
        return grammar.yes(value)

    def text(self, value: Any) -> str:
        return "yes" if value else "no"

    @property
    def takes(self) -> str:
        return "yes or no"


@dataclass(frozen=True, eq=False, kw_only=True)
class Choice(Field):
    """Read by its value or its label, whatever the case, spaces and punctuation."""

    choices: Mapping[Any, str]  # value: its label
    spellings: Mapping[Any, str] = field(default_factory=dict)  # value: a pattern of others, in letters and digits
    box = "choice"

    def parse(self, value: object) -> Any:
        typed = _bare(value)
        for choice, label in self.choices.items():
            if typed in {_bare(choice), _bare(label)} or re.fullmatch(self.spellings.get(choice, "-"), typed):
                return choice
        raise UserError(f"{quoted(value)} is not one of its choices. {nearest(str(value)[:40], self.choices)}")

    @property
    def takes(self) -> str:
        return f"one of {', '.join(self.choices)}"


def _bare(value: object) -> str:
    return re.sub(r"[\W_]", "", plain_words(str(value)[:200]))


class Day(Field):
    box: ClassVar[Box] = "date"
    years = range(1990, 2100)

    def parse(self, value: object) -> date:
        if (day := grammar.day(value, or_month=self.box == "month")).year not in self.years:
            raise UserError(f"{quoted(value)} is not from {self.years[0]} to {self.years[-1]}. Check the year.")
        return day

    @property
    def takes(self) -> str:
        return "a date, like 2027-03-15"


class Month(Day):
    """Held as its first day."""

    box = "month"

    def parse(self, value: object) -> date:
        return super().parse(value).replace(day=1)

    def text(self, value: Any) -> str:
        return f"{value:%Y-%m}"

    @property
    def takes(self) -> str:
        return "a month, like March 2027"


@dataclass(frozen=True, eq=False, kw_only=True)
class Several(Field):
    """A tuple of what `each` reads, from one line of text or a file's list."""

    each: Field

    def read(self, value: object) -> tuple[Any, ...] | None:
        if isinstance(value, list | tuple):
            return tuple(item for each in value if (item := self.each.read(each)) is not None) or None
        return super().read(value) or None

    def parse(self, value: object) -> tuple[Any, ...]:
        return tuple(grammar.several(value, self.each.read)) if isinstance(value, str) else (self.each.read(value),)

    def text(self, value: Any) -> str:
        return ", ".join(map(self.each.show, value))

    @property
    def takes(self) -> str:
        return self.each.but(example=self.example).takes
