"""Removing a buyer: saying what will go, and then erasing it everywhere that it can be reached."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from hdis.features.buyers.holdings import holdings
from hdis.home import FAULTS, Home
from hdis.operate.connection import sweep_broker
from hdis_shared.base.erasing import kept_homes
from hdis_shared.base.errors import Remedy, StoreError, UserError, cause_of
from hdis_shared.base.formats import counted
from hdis_shared.base.frozen import Frozen
from hdis_shared.base.settings import Settings
from hdis_shared.buyers.files import absent_buyers
from hdis_shared.stores.enrolling import begin_removal, end_removal, strike_out

OUT_OF_REACH = (
    "Backups that you have made still hold this buyer, and restoring one brings them back.",
    "Messages that were sent, and files that were downloaded or exported, stay where they are.",
    "Events that the services have published stay, and so do past metrics and logs. They hold the buyer's id and "
    "calls, and no amounts or addresses.",
)


class Removal(Frozen):
    buyer: str
    label: str
    held: dict[str, int]  # by what one of them is called
    removed: bool = False
    out_of_reach: tuple[str, ...] = OUT_OF_REACH
    left: tuple[str, ...] = ()  # what should have gone and could not, each with the reason

    @property
    def things(self) -> list[str]:
        return [counted(count, noun) for noun, count in self.held.items()]


def preview(home: Home, buyer: str) -> Removal:
    """By id. The profile may have gone already."""
    labels = {each: each for each in absent_buyers(home.settings.buyers)} | {f.id: f.label for f in home.roster()}
    if buyer not in labels:
        raise UserError(
            "There is no such buyer. They may have been removed already.", Remedy("See `hdis buyers list`.")
        )
    held = {noun: n for each in holdings(home.settings, buyer) for noun, n in each.counts().items() if n}
    return Removal(buyer=buyer, label=labels[buyer], held=held)


def remove(home: Home, buyer: str) -> Removal:
    """If it is cut off, the buyer stays on the worklist, and removing them again finishes it."""
    shown, settings = preview(home, buyer), home.settings
    home.ledger()  # in today's format, which remembers the numbers of erased entries
    begin_removal(settings, buyer)
    try:
        for holding in holdings(settings, buyer):
            holding.erase()
    except FAULTS as error:
        raise StoreError(f"The removal is not finished. {cause_of(error)} Then remove this buyer again.") from error
    left = [problem for kept in kept_homes(settings.home) for problem in _erase_in(kept, buyer)]
    if problem := sweep_broker(settings):
        left.append(f"The broker may hold their numbers until the services next run, or for 16 days. {problem}")
    end_removal(settings, buyer)
    return shown.model_copy(update={"removed": True, "left": tuple(dict.fromkeys(left))})


def _erase_in(kept: Path, buyer: str) -> Iterator[str]:
    """A home is often restored because a store was damaged, and rows cannot be picked out of that."""
    settings = Settings(kept)
    steps: list[Callable[[], None]] = [each.erase for each in holdings(settings, buyer)]
    steps.append(partial(strike_out, settings, buyer))
    for step in steps:
        try:
            step()
        except FAULTS as error:
            yield f"A copy from before a restore could not be cleared. {cause_of(error)} Delete {kept} to be rid of it."
