"""hdis insurance, hdis inspection"""

import argparse
from pathlib import Path

from hdis.features.property.flags import read_file
from hdis.terminal.flags import Commands, add_command, add_json
from hdis_services.journey.words.fields import CERTIFICATE, COVER, FINDING


def register(commands: Commands) -> None:
    parser = add_command(commands, "insurance", "compare home insurance quotes, like for like", run_insurance)
    parser.epilog = f"Each [[quote]] can have: {', '.join(COVER)}."
    parser.add_argument("file", type=Path, metavar="FILE", help="the quotes, as TOML")
    parser.add_argument("--condo", action="store_true", help="check a condo's cover, not a house's")
    add_json(parser)

    parser = add_command(commands, "inspection", "turn an inspection's findings into a repair budget", run_inspection)
    findings, answers = ", ".join(FINDING), ", ".join(CERTIFICATE)
    parser.epilog = f"Each [[finding]] can have: {findings}. A condo's [certificate] can have: {answers}."
    parser.add_argument("file", type=Path, metavar="FILE", help="the findings, as TOML")
    add_json(parser)


def run_insurance(args: argparse.Namespace) -> None:
    from hdis.features.property import advisers
    from hdis.features.property.advice_text import alone, insurance_lines

    advice = advisers.insurance(*read_file(args.file), condo=args.condo)
    print(advice.model_dump_json(indent=2) if args.json else alone(insurance_lines(advice), advice))


def run_inspection(args: argparse.Namespace) -> None:
    from hdis.features.property import advisers
    from hdis.features.property.advice_text import alone, inspection_lines

    advice = advisers.inspection(*read_file(args.file))
    print(advice.model_dump_json(indent=2) if args.json else alone(inspection_lines(advice), advice))
