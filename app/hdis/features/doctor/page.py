"""Check-up: a button that checks everything, and what it found."""

from fastapi import Response

from hdis.features.doctor import report, text
from hdis.features.doctor.action import examine
from hdis.web.feature import page_router
from hdis.web.permission import OWNER
from hdis.web.visit import Visitor

PATH = "/doctor"
WORDS = {"doctor": report, "doctor_text": text}

router = page_router(OWNER)


@router.get(PATH)
def offer(visit: Visitor) -> Response:
    return visit.render("doctor", report=None)


@router.post(PATH)
def check(visit: Visitor) -> Response:
    """It takes no form, so a slow publisher keeps nobody from saving."""
    return visit.render("doctor", report=examine(visit.home.settings))
