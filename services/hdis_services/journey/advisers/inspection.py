"""What an inspection and a status certificate mean in dollars."""

import re
from collections.abc import Iterator, Sequence

from hdis_services.journey.models.advice import CostedFinding, InspectionAdvice, Risk, RiskKind
from hdis_services.journey.words.fields import CERTIFICATE
from hdis_services.journey.words.risks import risk
from hdis_shared.property.state import Certificate, Finding

_KNOB_AND_TUBE = r"knob\W*(?:and|n)?\W*tube"
# Rough costs of replacing each, for a serious finding that comes with none. The first that matches is taken.
ROUGH_COSTS = {
    r"\bkitec": (5_000, 10_500),
    _KNOB_AND_TUBE: (12_000, 25_000),
    r"(?:electric\w*|breaker|fuse|service|amp) panel|^panel": (1_500, 5_000),
    r"\broof": (8_000, 20_000),
    r"\bfurnace": (4_000, 8_000),
    r"waterproof|wet basement": (10_000, 35_000),
}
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
        ranges.append((*ROUGH_COSTS[r"\bkitec"], True))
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
        unanswered=tuple(field.key for field in CERTIFICATE if condo and field.key not in answers),
        risks=risks,
    )


def _costed(number: int, finding: Finding) -> CostedFinding:
    given = [cost for cost in (finding.low, finding.high) if cost is not None]
    usual = next((costs for words, costs in ROUGH_COSTS.items() if re.search(words, finding.what, re.I)), ())
    costs = given or (usual if finding.severity != "minor" else ())
    limits = {"low": min(costs, default=None), "high": max(costs, default=None)}
    return CostedFinding(**finding.model_dump() | limits, number=number, rough=bool(costs and not given))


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
