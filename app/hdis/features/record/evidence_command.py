"""hdis evidence"""

import argparse
import json
from pathlib import Path

from hdis.features.record.report_flags import add_report, check_target, write_report
from hdis.terminal.flags import Commands, add_command, add_json, add_sample


def register(commands: Commands) -> None:
    parser = add_command(commands, "evidence", "show how the turn and the odds of a fall have done elsewhere", run)
    parser.epilog = "With no file, it uses every board in the CREA workbook that was imported. Nothing is stored."
    parser.add_argument(
        "files",
        nargs="*",
        type=Path,
        metavar="FILE",
        help="CREA's workbook, or a monthly or quarterly table of "
        "market, date, benchmark_price_sa, active_listings and policy_rate",
    )
    parser.add_argument("--without", action="append", default=[], metavar="MARKET", help="leave one out; repeatable")
    parser.add_argument("--policy", type=Path, metavar="FILE", help="policy overrides, in place of the home's")
    add_sample(parser)
    add_report(parser, "each market")
    add_json(parser)


def run(args: argparse.Namespace) -> None:
    from hdis.features.record.evidence import EvidenceRequest, evidence
    from hdis.features.record.evidence_text import as_text
    from hdis.home import Home

    check_target(args.html)
    found = evidence(Home.from_env(sample=args.sample), EvidenceRequest(args.files, args.without, args.policy))
    if args.html:
        from hdis.features.record.markets.html import render_html

        write_report(args.html, render_html(found))
    print(json.dumps(found.model_dump(mode="json"), indent=2) if args.json else as_text(found, full=args.full))
