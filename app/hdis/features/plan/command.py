"""hdis plan"""

import argparse
import json
import sys
from pathlib import Path

from hdis.features.call.everyone_flag import add_all, everyone_of
from hdis.features.plan.fields import FLAGS
from hdis.terminal.flags import (
    Commands,
    add_command,
    add_fields,
    add_situation,
    naming_flags,
    situation_of,
    typed_fields,
)
from hdis.terminal.output import write_file
from hdis_shared.base.errors import UserError
from hdis_shared.base.text import printable


def register(commands: Commands) -> None:
    parser = add_command(commands, "plan", "say if waiting pays, if you could cope, and what to do this month", run)
    parser.epilog = "Nothing is saved or recorded. Example: hdis plan --price 600k --leave-months 12 --pdf plan.pdf"
    add_all(parser, "every buyer's plan, in brief")
    add_situation(parser)
    parser.add_argument("--property", metavar="NAME", help="for one of your properties, at its own price and bills")
    parser.add_argument("--pdf", type=Path, metavar="FILE", help="also write the plan here, on two pages")
    add_fields(parser.add_argument_group("numbers to try, in place of the profile's"), FLAGS)


def run(args: argparse.Namespace) -> None:
    if args.all:
        _plan_all(args)
        return
    from hdis.features.plan import text
    from hdis.features.plan.trial import planned

    case, typed, home = situation_of(args), typed_fields(args, FLAGS), None
    if args.property:
        from hdis.features.property.action import Properties

        properties = Properties(case.home, args.buyer, case.pipeline)
        home = properties.review(properties.named(args.property))
    with naming_flags({key: FLAGS[key] for key in typed}):
        planning = planned(case, case.assess(), typed, home)
    if args.pdf:
        from hdis.features.plan.pdf import as_pdf

        _write(args.pdf.expanduser(), as_pdf(planning))
    print(json.dumps(text.as_data(planning), indent=2) if args.json else text.as_text(planning))


def _write(path: Path, content: bytes) -> None:
    write_file(path, content)
    print(f"Wrote {printable(str(path))}", file=sys.stderr)


def _plan_all(args: argparse.Namespace) -> None:
    from hdis.features.call.decide_all import assess_all
    from hdis.features.plan import text
    from hdis.features.plan.trial import planned

    if args.pdf or args.property:
        raise UserError("--pdf and --property are for one buyer. Name one with --buyer, in place of --all.")
    plans, problems = [], []
    for outcome in assess_all(*everyone_of(args)):
        try:
            if outcome.assessment is None:
                raise UserError(str(outcome.problem))
            plans.append((outcome.who.label, planned(outcome.case, outcome.assessment, typed_fields(args, FLAGS))))
        except UserError as error:
            problems.append(f"{outcome.who.label}: {error}")
    if args.json:
        print(json.dumps([text.as_data(planning) for _, planning in plans], indent=2))
    else:
        print("\n\n".join(text.in_brief(label, planning) for label, planning in plans))
    if problems:
        raise UserError("\n".join(problems))
