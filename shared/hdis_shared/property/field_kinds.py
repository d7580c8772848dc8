"""The kinds of field that only a property has."""

import re
from datetime import datetime, time
from typing import Any, ClassVar

from hdis_shared.base.clock import TORONTO
from hdis_shared.base.errors import UserError, quoted
from hdis_shared.base.text import plain_words
from hdis_shared.forms.fields import Day, YesNo
from hdis_shared.property.deadlines import Moment

_TIME = re.compile(r"(?:[t ]|, | at )(\d\d?)(?=:| ?[ap])(?::(\d\d))?(?::\d\d)? ?(?:([ap])\.?m\.?)?$")


class YesNoOrUnstated(YesNo):
    """Yes, no or not stated, so its flag takes a value."""

    box = "choice"
    choices: ClassVar = {"yes": "Yes", "no": "No"}


class DayAndHour(Day):
    """A day, or a day and an hour: 2027-03-15 18:00, 2027-03-15T18:00-04:00, or 15 March 2027, 6 p.m."""

    def parse(self, value: object) -> Any:
        text = plain_words(str(value)[:200])
        no_such_time = UserError(f"{quoted(value)} has no such time. Write it like 2027-03-15 18:00.")
        if re.search(r"\d:\d\d(?:\.\d+)?(?:z|[-+]\d\d:\d\d)$", text):
            try:
                text = f"{datetime.fromisoformat(text.upper()).astimezone(TORONTO):%Y-%m-%d %H:%M}"
            except (ValueError, OverflowError):
                raise no_such_time from None
        if not (found := _TIME.search(text)):
            return Moment(day=super().parse(text))
        hour, minute = int(found[1]), int(found[2] or 0)
        if minute > 59 or hour > (12 if found[3] else 23):
            raise no_such_time
        hour = hour % 12 + (12 if found[3] == "p" else 0) if found[3] else hour
        return Moment(day=super().parse(text[: found.start()].removesuffix(" at").rstrip(",")), at=time(hour, minute))

    def text(self, value: Any) -> str:
        return f"{value.day} {value.at:%H:%M}" if value.at else str(value.day)

    @property
    def takes(self) -> str:
        return "a date, with its hour if you like: 2027-03-15T18:00"
