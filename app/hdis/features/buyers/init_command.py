"""hdis init"""

import argparse
import shlex
from pathlib import Path

from hdis.terminal.flags import Commands, add_command, add_fields, add_json, typed_fields
from hdis_shared.buyers.keys import KEYS


def register(commands: Commands) -> None:
    parser = add_command(commands, "init", "ask for a buyer's numbers and write the profile", run)
    parser.epilog = "With any of the buyer's numbers as a flag, nothing is asked unless you add --ask."
    where = parser.add_mutually_exclusive_group()
    where.add_argument(
        "--buyer", dest="file_name", metavar="ID", default="default", help="the profile's name in the buyers folder"
    )
    where.add_argument("--profile", type=Path, metavar="FILE", help="write to this file instead")
    parser.add_argument("--ask", action="store_true", help="ask for what the flags leave open")
    parser.add_argument("--force", action="store_true", help="replace the profile, keeping the old one beside it")
    add_json(parser)
    parser.add_argument("--sample", action="store_true", help="write a profile of the synthetic sample's own")
    add_fields(parser.add_argument_group("the buyer's numbers"), KEYS)


def run(args: argparse.Namespace) -> None:
    import json
    from contextlib import nullcontext

    from hdis.features.buyers.action import refuse_namesake
    from hdis.features.buyers.interview import interview
    from hdis.home import Home
    from hdis_shared.base.settings import Settings
    from hdis_shared.buyers.files import buyer_path
    from hdis_shared.buyers.parsing import parse_profile
    from hdis_shared.buyers.saving import refuse_to_replace, save_profile
    from hdis_shared.stores.enrolling import changing_buyers

    settings = Settings.from_env(sample=args.sample)
    path = args.profile or buyer_path(settings.buyers, args.file_name)
    typed = typed_fields(args, KEYS)
    # Both mistakes are caught before anyone answers a question.
    profile = parse_profile(typed)
    if not args.force:
        refuse_to_replace(path)
    if args.ask or not typed:
        profile = interview(typed)
    with nullcontext() if args.profile else changing_buyers(settings):
        if profile.name and not args.profile:
            home = Home(settings)
            refuse_namesake(
                home, profile.name, next((f for f in home.roster() if f.path == path or not f.path.exists()), None)
            )
        kept = save_profile(path, profile, replace=args.force)
    if args.json:
        values = profile.model_dump(mode="json", exclude_defaults=True)
        print(json.dumps({"path": str(path), "previous": kept and str(kept), "profile": values}, indent=2))
        return
    print(f"Wrote {path}. It lists every other key, and you can edit it at any time.")
    if kept:
        print(f"The old profile is now {kept}.")
    command = ["hdis", "decide", "--sample"] if args.sample else ["hdis", "decide"]
    if args.profile:
        command += ["--profile", str(path)]
    elif args.file_name != "default":
        command += ["--buyer", args.file_name]
    print(f"Next: {shlex.join(command)}")
    if not settings.sample:
        trial = shlex.join(["hdis", "decide", "--sample", "--profile", str(path)])
        print(f"If you have no data yet, try it on the synthetic sample: {trial}")
