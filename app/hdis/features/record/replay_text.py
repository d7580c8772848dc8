"""Replays as the terminal shows them."""

from collections.abc import Sequence

from hdis.features.record.differences import describe
from hdis.features.record.replay import Replay
from hdis.terminal.layout import paragraph
from hdis_shared.wording import call
from hdis_shared.wording.notices import SYNTHETIC


def as_text(replays: Sequence[Replay]) -> str:
    lines = [SYNTHETIC] if any(replay.sample for replay in replays) else []
    for replay in replays:
        verdict = "the same" if replay.same else "CANNOT BE REPLAYED" if replay.problem else "DIFFERENT"
        lines.append(
            paragraph(f"Entry {replay.entry} ({replay.as_of}, {replay.buyer}, {call.name(replay.action)}): {verdict}")
        )
        details = [replay.problem] if replay.problem else list(describe(replay.differences))
        if replay.replayed_action and replay.replayed_action != replay.action:
            details.insert(0, f'The call is now "{call.name(replay.replayed_action)}".')
        if replay.not_compared:
            details.append(f"Not compared, since replay asks no language model: {', '.join(replay.not_compared)}.")
        lines += [paragraph(detail, "  - ") for detail in details]
    same = sum(replay.same for replay in replays)
    return "\n".join([*lines, f"{same} of {len(replays)} recomputed exactly from the stored data, profile and policy."])
