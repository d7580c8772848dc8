"""hdis startup"""

import argparse
import json

from hdis.terminal.flags import Commands, add_command, add_json


def register(commands: Commands) -> None:
    parser = add_command(commands, "startup", "start the page whenever you log in, so that reminders are sent", run)
    parser.add_argument("switch", nargs="?", choices=("on", "off"), help="left out, it only says which it is")
    add_json(parser)


def run(args: argparse.Namespace) -> None:
    from hdis.features.startup import action, entries
    from hdis_shared.base.settings import Settings

    settings = Settings.from_env()
    if args.switch == "on":
        action.turn_on(settings)
    elif args.switch == "off":
        action.turn_off()
    state = action.state(settings)
    if args.json:
        print(json.dumps({"state": state, "file": str(entries.place())}))
    elif state == "on":
        print(action.STATES[state], f"The entry is {entries.place()}. `hdis startup off` removes it.", sep="\n")
    else:
        print(action.STATES[state], "`hdis startup on` changes that.", sep="\n")
