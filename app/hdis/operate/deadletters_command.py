"""hdis deadletters"""

import argparse
import json

from hdis.terminal.flags import Commands, add_command, add_json, add_nats


def register(commands: Commands) -> None:
    parser = add_command(commands, "deadletters", "list, replay or drop events that a service gave up on", run)
    parser.add_argument("verb", nargs="?", choices=("list", "replay", "drop"), default="list")
    parser.add_argument("numbers", nargs="*", type=int, metavar="N", help="which ones, from the list")
    parser.add_argument("--all", action="store_true", help="replay or drop every one")
    add_nats(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> None:
    import asyncio

    from hdis_shared.base.errors import UserError

    if args.verb != "list" and not (args.numbers or args.all):
        raise UserError(f"Say which to {args.verb}: their numbers from `hdis deadletters`, or --all.")
    asyncio.run(_run(args))


async def _run(args: argparse.Namespace) -> None:
    from hdis.operate.connection import connected
    from hdis_shared.base.errors import UserError
    from hdis_shared.base.text import printable
    from hdis_shared.bus import deadletters

    async with connected(args.nats) as bus:
        letters = await deadletters.read_all(bus)
        if unknown := set(args.numbers) - {letter.number for letter in letters}:
            raise UserError(f"There is no dead letter {min(unknown)}. `hdis deadletters` lists them.")
        letters = [letter for letter in letters if not args.numbers or letter.number in args.numbers]
        for letter in letters if args.verb != "list" else ():
            await (deadletters.replay if args.verb == "replay" else deadletters.drop)(bus, letter)
    if args.json:
        fields = ("number", "service", "subject", "reason", "correlation_id")
        print(json.dumps([{name: getattr(letter, name) for name in fields} for letter in letters], indent=2))
        return
    done = {"list": "", "replay": "replayed ", "drop": "dropped "}[args.verb]
    lines = [printable(f"{done}{x.number}  {x.service}  {x.subject}  {x.reason}") for x in letters]
    print("\n".join(lines) or "No dead letters.")
