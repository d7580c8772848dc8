"""The text of `hdis notify`."""

from collections.abc import Sequence

from hdis.features.notify.action import Listed, TestedChannel
from hdis_services.notify import words
from hdis_services.notify.models import Channel, Sender
from hdis_shared.base.text import printable


def added(channel: Channel, sender: Sender | None, sample: bool) -> str:
    return "\n".join(
        [
            f"Saved {channel.id}. From now on it is told of {words.topics(channel)}.",
            f"Try it with {_command(f'notify test {channel.id}', sample)}.",
            *([] if sender == "service" else [_sending(sender, sample)]),
        ]
    )


def listing(channels: Sequence[Listed], sender: Sender | None, sample: bool) -> str:
    if not channels:
        return f"Nobody is being told of anything. Add a channel with {_command('notify add URL', sample)}."
    blocks = [
        f"{each.id}  {words.channel_name(each)}, for {printable(words.followed(each.buyer, each.whose))}\n"
        f"  Told of {words.topics(each)}.\n  {words.standing(each.health)}"
        for each in channels
    ]
    return "\n\n".join([*blocks, _sending(sender, sample)])


def tests(results: Sequence[TestedChannel]) -> str:
    return "\n".join(
        f"{each.channel.id}: {f'NOT SENT. {words.why_failed(each.failure)}' if each.failure else 'sent.'}"
        for each in results
    )


def _command(words: str, sample: bool) -> str:
    return f"`hdis {words} --sample`" if sample else f"`hdis {words}`"


def _sending(sender: Sender | None, sample: bool) -> str:
    cure = "" if sender == "service" else f" {_command('up', sample)} does it all unattended."
    return words.SENDER_WORDS[sender] + cure
