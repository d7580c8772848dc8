"""hdis audit"""

import argparse

from hdis.terminal.flags import Commands, add_command, add_situation, situation_of


def register(commands: Commands) -> None:
    parser = add_command(commands, "audit", "check that no past decision read anything released after it", run)
    parser.epilog = "Exits 1 if one did. Nothing stored is changed."
    add_situation(parser)
    parser.add_argument("--all-segments", action="store_true", help="one audit for each; the JSON is then a list")
    parser.add_argument("--days", type=_positive, metavar="N", help="check only N days, evenly spread")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="of the random factors")


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a number of days. Give a whole number, 1 or more.")
    return int(text)


def run(args: argparse.Namespace) -> int:
    from hdis.features.record.audit import audit
    from hdis.features.record.audit_text import as_text
    from hdis.features.record.segment_flags import as_json, for_segments

    audits = for_segments(args, situation_of(args), lambda case: audit(case, most_days=args.days, seed=args.seed))
    print(as_json(args, audits) if args.json else "\n\n".join(map(as_text, audits)))
    return 0 if all(each.passed for each in audits) else 1
