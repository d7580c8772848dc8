"""The insurance and inspection advisers on their own, with no property and nothing stored."""

from hdis_services import journey
from hdis_services.journey import read_cover, read_inspection
from hdis_services.journey.models.advice import InspectionAdvice, InsuranceAdvice
from hdis_shared.property.state import Certificate

__all__ = ["inspection", "insurance", "read_cover", "read_inspection"]


def insurance(content: bytes, name: str, *, condo: bool) -> InsuranceAdvice:
    return journey.advise_insurance(read_cover(content, name), condo=condo)


def inspection(content: bytes, name: str) -> InspectionAdvice:
    findings, certificate = read_inspection(content, name)
    return journey.advise_inspection(findings, certificate, condo=certificate != Certificate())
