"""The --all-segments flag."""

import argparse
import json
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from hdis.features.call.decide import Situation, looking_at
from hdis_shared.base.errors import NotEnoughDataError, UserError
from hdis_shared.base.frozen import Frozen
from hdis_shared.base.text import printable
from hdis_shared.data.series import SEGMENTS

T = TypeVar("T")


def for_segments(args: argparse.Namespace, case: Situation, work: Callable[[Situation], T]) -> list[T]:
    """For the buyer as they are, or in each segment that has the data. Those that lack it are named."""
    if not args.all_segments:
        return [work(case)]
    if args.segment:
        raise UserError("--segment and --all-segments contradict each other. Give one of them.")
    results, lacking = [], {}
    for segment in SEGMENTS:
        try:
            results.append(work(replace(case, buyer=looking_at(case.buyer, segment))))
        except NotEnoughDataError as error:
            lacking[segment] = error
    if not results:
        raise lacking[SEGMENTS[0]]
    for segment, reason in lacking.items():
        print(printable(f"hdis: the segment '{segment}' is left out. {reason}"), file=sys.stderr)
    return results


def as_json(args: argparse.Namespace, results: Sequence[Frozen]) -> str:
    """The flag alone sets the shape, however many segments had data."""
    values = [result.model_dump(mode="json") for result in results]
    return json.dumps(values if args.all_segments else values[0], indent=2)
