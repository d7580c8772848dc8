"""Writes `plateau`."""

from collections.abc import Mapping, Sequence

from hdis_services.plateau.components import checks, components, detected, probability
from hdis_services.plateau.quality import quality_by_rules
from hdis_shared.base.dates import parse_month
from hdis_shared.data.series import Segment
from hdis_shared.model.market import Market, Plateau, PlateauMonth, Plateaus, PlateauStatus, SegmentPlateau
from hdis_shared.model.signals import Signals
from hdis_shared.policy.schema import Policy
from hdis_shared.rulebook import rulebook
from hdis_shared.rulebook.market_guards import months_since_plateau


def assess_plateau(market: Market, policy: Policy) -> Market:
    segments = {segment: segment_plateau(s.months, policy) for segment, s in market.signals.items()}
    return market.model_copy(update={"plateau": Plateaus(segments=segments, focus=_focus(segments, policy))})


def segment_plateau(months: Sequence[Signals], policy: Policy) -> SegmentPlateau:
    method = policy.plateau
    scored: list[PlateauMonth] = []
    streak = strong = 0
    follows = False
    for signals in months:
        follows = bool(scored) and parse_month(scored[-1].month) + 1 == parse_month(signals.month)
        met = components(checks(signals, policy))
        score, found = probability(met, method), detected(met)
        streak = (streak if follows else 0) + 1 if score >= method.prepare else 0
        strong = (strong if follows else 0) + 1 if score > method.action else 0
        status = _status(score, found and strong >= method.action_months, signals, policy)
        scored.append(
            PlateauMonth(
                month=signals.month,
                components=met,
                probability=score,
                detected=found,
                streak_months=streak,
                status=status,
            )
        )
    return SegmentPlateau(
        months=tuple(scored),
        current=_in_full(scored[-1], months[-1], policy),
        previous=_in_full(scored[-2], months[-2], policy) if follows else None,
    )


def _status(score: float, sustained: bool, signals: Signals, policy: Policy) -> PlateauStatus:
    if score < policy.plateau.forming:
        return "NO_BOTTOM"
    if score < policy.plateau.prepare:
        return "FORMING"
    if sustained and rulebook(policy).bottom_holds(signals):
        return "ACTION_ZONE"
    return "PREPARE"


def _in_full(month: PlateauMonth, signals: Signals, policy: Policy) -> Plateau:
    points = {name: policy.plateau.points[name] if on else 0 for name, on in month.components.items()}
    return Plateau(
        **dict(month),
        points=points,
        capped=sum(points.values()) / 100 > month.probability,
        checks=checks(signals, policy),
        phase=rulebook(policy).phase(month.detected, signals),
        quality=quality_by_rules(month, signals, policy),
    )


def _focus(segments: Mapping[Segment, SegmentPlateau], policy: Policy) -> Segment:
    """Condos lead, so they hold the focus until they have plateaued; then it goes to the highest score."""
    if condo := segments.get("condo"):
        since = months_since_plateau(condo.months, condo.current.month)
        if since is None or since >= policy.guards.condo_first_months:
            return "condo"
    ranked = sorted(segments, key=lambda segment: (segment == "all", -segments[segment].current.probability))
    return ranked[0] if ranked else "condo"
