"""The signs that the call rests on, and what would change it."""

from hdis_services.memo.chart import price_chart
from hdis_services.memo.content import Item, Need, Section, briefly, section
from hdis_shared.model.assessment import Assessment
from hdis_shared.wording import briefing, turn
from hdis_shared.wording.notices import as_last_known


def the_signs(state: Assessment) -> Section:
    title, signs = briefing.signs(state)
    items = [_item(sign) for sign in signs]
    if state.turn and state.turn.opened:  # otherwise the opening has said it
        items.append(Item(text=turn.headline(state.turn), need=Need.IMPORTANT))
    return Section(title=as_last_known(title, state.data), items=tuple(items), chart=price_chart(state), wide=True)


def _item(sign: briefing.Sign) -> Item:
    lead = sign.title or ("Met:" if sign.holds else "Not met:")
    return Item(lead=lead, text=sign.text, holds=sign.holds, mark="?" if sign.holds is None else None)


def what_would_change(state: Assessment) -> Section:
    title, lines = briefing.looking_ahead(state)
    return section(title, (briefly(line, Need.IMPORTANT if nth else Need.CENTRAL) for nth, line in enumerate(lines)))
