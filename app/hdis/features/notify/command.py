"""hdis notify"""

import argparse
import json
import sys
from typing import TYPE_CHECKING

from hdis.terminal.flags import Commands, add_command, add_json, add_sample

if TYPE_CHECKING:
    from hdis.home import Home


def register(commands: Commands) -> None:
    parser = add_command(commands, "notify", "choose where to be told when something matters", _list)
    parser.set_defaults(buyer=None, sample=False, json=False)
    verbs = parser.add_subparsers(metavar="VERB")

    add = add_command(verbs, "add", "add a channel, or change what it is told of", _add)
    add.epilog = "Examples: ntfys://ntfy.sh/TOPIC, mailtos://NAME:PASSWORD@gmail.com, tgram://TOKEN/CHAT, jsons://HOST"
    add.add_argument("url", metavar="URL", help="an Apprise URL; - asks for it, so it stays out of the shell's history")
    add.add_argument("--buyer", metavar="ID", help="follow this buyer (default: everyone)")
    add.add_argument(
        "--about",
        metavar="TOPICS",
        type=lambda text: text.replace(",", " ").split(),
        help="some of call,alerts,deadlines,stale,sources,memo (default: the first four, and sources for everyone)",
    )
    add.add_argument("--memo", action="store_true", help="also send the weekly memo, as a PDF")
    add.add_argument("--label", default="", help="a few words to know it by, since its URL is never shown")

    listing = add_command(verbs, "list", "show each channel and whether it works", _list)
    remove = add_command(verbs, "remove", "remove a channel, and whatever is waiting for it", _remove)
    remove.add_argument("channel", metavar="CHANNEL", help="its id, from the list")
    test = add_command(verbs, "test", "send a test message now; exits 1 if one does not go", _test)
    test.add_argument("channel", nargs="?", metavar="CHANNEL", help="its id, from the list (default: all)")
    for verb in (listing, test):
        verb.add_argument("--buyer", metavar="ID", help="only the channels that hear of this buyer")
    for verb in (add, listing, remove, test):
        add_sample(verb)
        add_json(verb)


def _home(args: argparse.Namespace) -> "Home":
    from hdis.home import Home

    return Home.from_env(sample=args.sample)


def _add(args: argparse.Namespace) -> None:
    from getpass import getpass

    from hdis.features.notify import action as notify
    from hdis.features.notify import text

    url = args.url if args.url != "-" else getpass("URL (not shown): ") if sys.stdin.isatty() else sys.stdin.read()
    home = _home(args)
    channel = notify.add(home, notify.ChannelRequest(url, args.buyer, args.about, args.memo, args.label))
    print(channel.model_dump_json(indent=2) if args.json else text.added(channel, notify.sender(home), args.sample))


def _list(args: argparse.Namespace) -> None:
    from hdis.features.notify import action as notify
    from hdis.features.notify import text

    home = _home(args)
    channels = notify.listing(home, args.buyer)
    if args.json:
        print(json.dumps([channel.model_dump(mode="json") for channel in channels], indent=2))
    else:
        print(text.listing(channels, notify.sender(home), args.sample))


def _remove(args: argparse.Namespace) -> None:
    from hdis.features.notify import action as notify

    channel = notify.remove(_home(args), args.channel)
    print(channel.model_dump_json(indent=2) if args.json else f"Removed {channel.id}.")


def _test(args: argparse.Namespace) -> int:
    from hdis.features.notify import action as notify
    from hdis.features.notify import text

    results = notify.send_test(_home(args), args.channel, args.buyer)
    print(
        json.dumps([each.model_dump(mode="json") for each in results], indent=2) if args.json else text.tests(results)
    )
    return int(not all(each.sent for each in results))
