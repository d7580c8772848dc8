"""What an inspection and a status certificate mean in dollars."""

import re
from collections.abc import Iterator, Sequence

from hdis_services.journey.models.advice import CostedFinding, InspectionAdvice, Risk, RiskKind
from hdis_services.journey.words.fields import CERTIFICATE
from hdis_services.journey.words.risks import risk
from hdis_shared.property.state import Certificate, Finding

_KNOB_AND_TUBE = r"knob\W*(?:and|n)?\W*tube"
_KITEC = (5_000, 10_500)
# Rough costs, for a serious finding that comes with none. These are faults wherever they are named.
_FAULTS = {r"\bkitec": _KITEC, _KNOB_AND_TUBE: (12_000, 25_000), r"wet basement": (10_000, 35_000)}
# These are of replacing the whole, so the finding may say nothing else than that it is worn out: a vent is no roof.
_WHOLES = {
    r"(?:(?:electric\w*|breaker|fuse|service|amp) )+panel|^panel": (1_500, 5_000),
    r"(?:roof )?shingles|roof(?:ing)?": (8_000, 20_000),
    r"furnace": (4_000, 8_000),
    r"(?:basement|foundation) (?:needs )?waterproofing|^waterproofing": (10_000, 35_000),
}
_WORN_OUT = re.compile(
    r"\b(?:\d+|the|an?|and|is|are|has|its|their|it|at|of|to|be|in|must|should|will|soon|very|over|about|near(?:ing)?|past"
    r"|end|life|useful|years?|old|aged?|aging|original|worn|out|fail\w+|needs?|needed|due|for|new|replac\w+|upgrad\w+"
    r"|whole|entire|full|asphalt|flat|gas|oil|main|obsolete|outdated)\b|\W"
)
_AMOUNTS: tuple[RiskKind, ...] = ("special_assessment", "arrears", "fee_rise", "building_deductible")
_ANSWERS: tuple[RiskKind, ...] = ("lawsuits", "kitec", "reserve_short", "study_outdated")
_DEAL_BREAKERS = {"deal_breaker", "hard_to_insure", "lawsuits"}


def advise_inspection(
    findings: Sequence[Finding], certificate: Certificate, *, condo: bool, price: float = 0, credit: float = 0
) -> InspectionAdvice:
    costed = [_costed(number, finding) for number, finding in enumerate(findings, 1)]
    standing = [finding for finding in costed if not finding.settled]
    risks = (*_of_findings(standing), *_of_certificate(certificate))
    ranges = [(f.low or 0, f.high or 0, f.severity != "minor") for f in standing]
    if certificate.kitec and not any("kitec" in finding.what.lower() for finding in findings):
        ranges.append((*_KITEC, True))
    owed = certificate.special_assessment or 0
    claim = sum((low + high) / 2 for low, high, serious in ranges if serious) + owed
    before = max(then or price for then in (certificate.price_then, *(f.price_then for f in findings[:1])))
    conceded = credit + max(before - price, 0)
    answers = certificate.model_dump(exclude_none=True)
    return InspectionAdvice(
        findings=tuple(costed),
        repairs_low=sum(low for low, _, _ in ranges) + owed,
        repairs_high=sum(high for _, high, _ in ranges) + owed,
        claim=claim,
        conceded=conceded,
        credit_to_ask=max(claim - conceded, 0),
        deal_breakers=tuple(dict.fromkeys(r.about or "a lawsuit" for r in risks if r.kind in _DEAL_BREAKERS)),
        uncosted=tuple(finding.what for finding in standing if finding.high is None),
        unanswered=tuple(key for key in CERTIFICATE if condo and key not in answers),
        risks=risks,
    )


def _rough_cost(what: str) -> tuple[float, ...]:
    for words, costs in _WHOLES.items():
        rest, named = re.subn(words, " ", what)
        if named and not _WORN_OUT.sub("", rest):
            return costs
    return next((costs for words, costs in _FAULTS.items() if re.search(words, what)), ())


def _costed(place: int, finding: Finding) -> CostedFinding:
    given = [cost for cost in (finding.low, finding.high) if cost is not None]
    costs = given or (_rough_cost(finding.what.lower()) if finding.severity != "minor" else ())
    limits = {"low": min(costs, default=None), "high": max(costs, default=None)}
    return CostedFinding(
        **finding.model_dump() | limits | {"number": finding.number or place}, rough=bool(costs and not given)
    )


def _of_findings(findings: Sequence[Finding]) -> Iterator[Risk]:
    for finding in findings:
        what = finding.what.rstrip(".")
        if finding.severity == "deal_breaker":
            yield risk("inspection", "deal_breaker", what)
        elif finding.severity != "minor" and re.search(_KNOB_AND_TUBE, what, re.I):
            yield risk("inspection", "hard_to_insure", what)
        elif finding.severity == "safety":
            yield risk("inspection", "safety", what)


def _of_certificate(certificate: Certificate) -> Iterator[Risk]:
    yield from (risk("inspection", kind, amount=amount) for kind in _AMOUNTS if (amount := getattr(certificate, kind)))
    yield from (risk("inspection", kind) for kind in _ANSWERS if getattr(certificate, kind))
