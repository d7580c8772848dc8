"""hdis invite"""

import argparse
import sys

from hdis.terminal.flags import Commands, add_command, add_json, add_sample


def register(commands: Commands) -> None:
    parser = add_command(commands, "invite", "print a link that signs in one buyer alone", run)
    parser.epilog = "The page needs a password first. Set HDIS_WEB_URL to the address that buyers open."
    parser.add_argument("buyer", metavar="BUYER", help="the profile's file name, or the buyer's id")
    parser.add_argument("--revoke", action="store_true", help="end this buyer's links and sign them out everywhere")
    add_sample(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> None:
    from hdis.features.access import invitations, words
    from hdis.home import Home
    from hdis.web.settings import is_local, site_address
    from hdis_shared.base.errors import UserError
    from hdis_shared.base.text import printable

    if not args.buyer.strip():
        raise UserError("Name the buyer by their profile's file name.")
    home = Home.from_env(sample=args.sample)
    buyer = home.id_of(args.buyer)
    if args.revoke:
        ended = invitations.revoke(home, buyer)
        print(ended.model_dump_json(ensure_ascii=True) if args.json else printable(words.revoked(ended)))
        return
    invitation = invitations.invite(home, buyer, site_address())
    print(invitation.model_dump_json(ensure_ascii=True) if args.json else invitation.link)
    print(words.terms(invitation), file=sys.stderr)
    if is_local(invitation.link):
        print(f"{words.ONLY_HERE} For any other, set HDIS_WEB_URL to the address that buyers open.", file=sys.stderr)
