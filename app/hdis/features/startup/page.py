"""The buttons that turn the start at login on and off. Other pages include them, as startup.html."""

from fastapi import Response

from hdis.features.startup import action
from hdis.web.feature import page_router
from hdis.web.permission import OWNER
from hdis.web.posted import Posted
from hdis.web.visit import Visitor
from hdis_shared.base.errors import UserError

WORDS = {"startup": action}
_OFFERED_ON = ("/doctor", "/notifications")

router = page_router(OWNER)


@router.post("/startup")
def switch(visit: Visitor, form: Posted) -> Response:
    settings, back = visit.home.settings, form["back"] if form["back"] in _OFFERED_ON else _OFFERED_ON[0]
    try:
        if form["switch"] == "on":
            action.turn_on(settings, getattr(visit.request.app.state, "address", None))
        elif form["switch"] == "off":
            action.turn_off()
    except UserError as error:
        return visit.done(f"Nothing was changed. {error.cause}", back, failed=True)
    return visit.done(action.STATES[action.state(settings)], back)
