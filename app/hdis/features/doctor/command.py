"""hdis doctor"""

import argparse
from pathlib import Path

from hdis.terminal.flags import Commands, add_command, add_json, add_sample
from hdis.terminal.output import write_file


def register(commands: Commands) -> None:
    parser = add_command(commands, "doctor", "check the install, the home, the clock and each feed", run)
    parser.epilog = "The report is safe to share. It exits 1 if there is a problem."
    parser.set_defaults(opens_home=False)  # which may be what is broken
    parser.add_argument("--output", type=Path, metavar="FILE", help="also write the report to this file")
    add_sample(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    from hdis.features.doctor import text
    from hdis.features.doctor.action import examine

    report = examine(sample=args.sample)
    print(written := text.as_json(report) if args.json else text.as_text(report))
    if args.output:
        write_file(args.output, f"{written}\n".encode())
    return 0 if report.ok else 1
