"""hdis password"""

import argparse
import json
import sys

from hdis.terminal.flags import Commands, add_command, add_json
from hdis_shared.base.errors import UserError


def register(commands: Commands) -> None:
    parser = add_command(commands, "password", "protect the web page with a password", run)
    parser.epilog = "It asks for the password, or reads one line from a pipe. A running page follows at once."
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--remove", action="store_true", help="go back to having no password")
    instead.add_argument("--token", action="store_true", help="print a new token, for a program that reads the JSON")
    instead.add_argument("--revoke-tokens", action="store_true", help="withdraw every token")
    add_json(parser)


def run(args: argparse.Namespace) -> None:
    from hdis.features.access import password
    from hdis_shared.base.settings import Settings

    settings, token = Settings.from_env(), None
    if args.remove:
        password.remove_password(settings)
        said = "The web page has no password now. It opens only on this computer, and no buyer can sign in."
    elif args.token:
        said = token = password.new_token(settings)
        print("It is shown only now. Send it in the header `Authorization: Bearer TOKEN`.", file=sys.stderr)
    elif args.revoke_tokens:
        password.revoke_tokens(settings)
        said = "Every token is withdrawn."
    else:
        password.set_password(settings, _ask())
        said = "The password is set. Everyone must sign in, and any earlier token or invitation no longer works."
    print(json.dumps({"protected": not args.remove, "token": token}) if args.json else said)


def _ask() -> str:
    from getpass import getpass

    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    try:
        first, second = getpass("New password: "), getpass("The same again: ")
    except EOFError:
        raise UserError("No password was typed, so nothing was changed.") from None
    if first != second:
        raise UserError("The two did not match, so nothing was changed. Try again.")
    return first
