"""Recomputes recorded decisions from their stored snapshot, profile and policy."""

from collections.abc import Iterator, Sequence
from datetime import date

from pydantic import computed_field

from hdis.features.record.differences import Difference, differences
from hdis.features.record.progress import progress
from hdis.features.record.recorded import pipeline_of, record_of
from hdis.home import Home
from hdis_services.montecarlo import prepare
from hdis_shared.base.errors import UserError
from hdis_shared.base.frozen import Frozen
from hdis_shared.base.prose import facts
from hdis_shared.base.settings import Settings
from hdis_shared.events import Call, follow
from hdis_shared.events.announce import told
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.decision import Action
from hdis_shared.model.market import Quality, Regime
from hdis_shared.model.week import Week
from hdis_shared.stores.ledger import Entry, Ledger
from hdis_shared.stores.observations import ObservationStore


class Replay(Frozen):
    entry: int
    buyer: str
    as_of: date
    sample: bool
    action: Action  # as recorded
    replayed_action: Action | None = None
    problem: str | None = None  # why it could not be recomputed
    differences: tuple[Difference, ...] = ()
    not_compared: tuple[str, ...] = ()  # what a language model wrote, or why it did not

    @computed_field  # type: ignore[prop-decorator]
    @property
    def same(self) -> bool:
        return self.problem is None and not self.differences


def replay_all(entries: Sequence[Entry], home: Home) -> list[Replay]:
    ledger, store = home.ledger(), home.store()
    return [_replay(entry, ledger, store, home.settings) for entry in progress(entries, "Replay")]


def _replay(entry: Entry, ledger: Ledger, store: ObservationStore, settings: Settings) -> Replay:
    call = entry.call
    result = Replay(entry=entry.id, buyer=call.buyer, as_of=call.as_of, sample=call.sample, action=call.action)
    try:
        record = record_of(ledger, entry)
        pipeline = pipeline_of(record, store)
        prepare(record.policy, settings.cache)
        again = pipeline.assess(record.assessment.buyer, record.assessment.as_of)
    except UserError as error:
        return result.model_copy(update={"problem": str(error)})
    found, skipped = compare(record.assessment, again)
    found = found or list(_against_history(entry, again))
    return result.model_copy(
        update={"replayed_action": need(again.decision).action, "differences": tuple(found), "not_compared": skipped}
    )


def compare(recorded: Assessment, again: Assessment) -> tuple[list[Difference], tuple[str, ...]]:
    """The differences, the decision's first, and the sections left out because no model is asked again.

    Wording is not compared, and neither is a field that is newer than the entry.
    """
    then, now = facts(recorded, recorded), facts(again, recorded)
    skipped = tuple(_model_written(recorded))
    found = [
        difference
        for difference in differences(then, now)
        if not any(f"{difference.path}.".replace("[", ".").startswith(f"{path}.") for path in skipped)
    ]
    shown = tuple(path for path in skipped if not path.startswith("last_month."))
    return sorted(found, key=lambda difference: not difference.path.startswith("decision.")), shown


def _model_written(state: Assessment, prefix: str = "") -> Iterator[str]:
    labels: dict[str, Regime | Quality] = {"regime": state.regime, "plateau.quality": state.plateau.quality}
    for path, label in labels.items():
        if label.source == "model":
            yield prefix + path
        elif label.reason is not None:
            yield f"{prefix}{path}.reason"
    if state.last_month:
        yield from _model_written(state.last_month, "last_month.")


def _against_history(entry: Entry, again: Assessment) -> Iterator[Difference]:
    """The ledger also keeps each decision in brief, and that is what `hdis history` and the memo show."""
    for name, then, now in (
        ("week", entry.week, Week.of(again)),
        ("call", entry.call, follow(entry.call, Call, **told(again))),
    ):
        yield from differences(facts(then, then), facts(now, then), name)
