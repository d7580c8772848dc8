"""What was assumed, and where the figures came from."""

from collections.abc import Iterator

from hdis_services.memo.content import Narration, Section, clipped, section
from hdis_shared.base.text import printable
from hdis_shared.data.series import SERIES
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.data import Source
from hdis_shared.wording.formats import listed
from hdis_shared.wording.notices import data_warnings

_FILE_NAME = 32


def fine_print(state: Assessment, narration: Narration) -> tuple[Section, ...]:
    parts = {
        "Assumed": list(_assumed(state)),
        "About the data": [printable(warning) for warning in data_warnings(state.data)],
        "Sources": [*_sources(state), *_authorship(state, narration)],
    }
    return tuple(section(title, items) for title, items in parts.items() if items)


def footer(policy_version: str, policy_hash: str) -> str:
    return f"Policy version {clipped(policy_version, 20)} ({policy_hash}). This is not financial advice."


def _assumed(state: Assessment) -> Iterator[str]:
    if assumed := need(state.purchase).assumed:
        yield f"Where your profile is silent: {'; '.join(assumed.values())}."
    if versus := need(state.montecarlo).rent_vs_buy:
        yield f"For rent or buy: {'; '.join(versus.assumptions.values())}."


def _sources(state: Assessment) -> Iterator[str]:
    groups: dict[str, list[Source]] = {}
    for source in state.data.sources:
        origin = f"{SERIES[source.series].publisher}, {clipped(source.file, _FILE_NAME)}"
        groups.setdefault("Synthetic sample" if state.data.sample else origin, []).append(source)
    for origin, sources in groups.items():
        dated: dict[str, list[str]] = {}
        for source in sources:
            dated.setdefault(f"{source.period}, out {source.released}", []).append(SERIES[source.series].label)
        yield f"{origin}: {'; '.join(f'{listed(labels)} ({dates})' for dates, labels in dated.items())}."


def _authorship(state: Assessment, narration: Narration) -> Iterator[str]:
    if narration.source == "model":
        yield "A language model worded the summary's lines on the market. It has no say in any figure or call."
    roles = {
        "summary": narration.reason,
        "reading": state.regime.reason,
        "plateau quality": state.plateau.quality.reason,
    }
    reasons: dict[str, list[str]] = {}
    for role, reason in roles.items():
        if reason:
            reasons.setdefault(clipped(reason, 100), []).append(role)
    for reason, names in reasons.items():
        yield f"Rules wrote the {listed(names)}: {reason}."
