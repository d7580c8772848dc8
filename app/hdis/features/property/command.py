"""hdis property"""

import argparse
import json
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from hdis.features.property import flags, sales_flags
from hdis.terminal.flags import Commands, add_command, add_fields, add_json, add_sample, naming_flags, typed_fields
from hdis.terminal.output import write_file
from hdis_services.journey.words import fields
from hdis_shared.base.errors import UserError
from hdis_shared.forms.merging import Submission
from hdis_shared.mortgage.quote_parsing import QUOTE_FIELDS, parse_quote, read_quotes

if TYPE_CHECKING:
    from hdis.features.property.action import Properties, Saved, edits

_DETAILS = {
    "the agreement": fields.AGREEMENT,
    "the listing": fields.LISTING | fields.LOCATION,
    "the mortgage": fields.BORROWING,
    "the agreement's own dates": fields.OWN_DATES,
}
_FLAGS = {**fields.SALE, **fields.COVER, **fields.FINDING, **fields.CERTIFICATE, **QUOTE_FIELDS, **fields.DETAILS}
Subcommand = Callable[[argparse.Namespace], None]


def register(commands: Commands) -> None:
    summary = "follow one home from the listing to the keys"
    parser = commands.add_parser("property", help=summary, description=f"{summary.capitalize()}.")
    verbs = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def verb(
        name: str, summary: str, run: Subcommand, *, one: bool = True, as_json: bool = True
    ) -> argparse.ArgumentParser:
        parser = add_command(verbs, name, summary, run)
        if one:
            parser.add_argument("name", metavar="ID", help="what you call the property")
        parser.add_argument("--buyer", metavar="ID", help="whose it is")
        add_sample(parser)
        if as_json:
            add_json(parser)
        return parser

    for parser in (verb("add", "add a property", _add), verb("set", "change it; an empty value removes one", _set)):
        for title, group in _DETAILS.items():
            add_fields(parser.add_argument_group(title), group)
    add_fields(parser.add_argument_group("your choices among its quotes"), fields.CHOSEN)
    parser = verb("show", "show what to do next, the cash to bring and the open risks", _show)
    parser.add_argument("--all", action="store_true", help="with the checklist, every adviser and the changes")
    verb("list", "list a buyer's properties", _list, one=False)
    parser = verb("compare", "put properties side by side", _compare, one=False)
    parser.add_argument("names", nargs="*", metavar="ID", help="all of them by default")
    verb("rename", "give it another name", _rename).add_argument("new_name", metavar="NEW")
    verb("undo", "put back the finding, sale or insurance quote that was last removed", _undo)
    verb("remove", "remove a property and all that was entered about it, for good", _remove)
    _register_entries(verb)
    parser = verb("calendar", "write its deadlines as an iCalendar file", _calendar, as_json=False)
    parser.add_argument("--output", "-o", type=Path, metavar="FILE", help="standard output by default")
    for name in ("offer-sheet", "closing-statement"):
        parser = verb(name, f"write its {name.replace('-', ' ')} as a one-page PDF", _sheet, as_json=False)
        parser.add_argument("--output", "-o", type=Path, metavar="FILE", default=Path(f"{name}.pdf"))
        parser.set_defaults(sheet=name)


def _register_entries(verb: Callable[[str, str, Subcommand], argparse.ArgumentParser]) -> None:
    def entry(name: str, summary: str, run: Subcommand, file: str) -> argparse.ArgumentParser:
        parser = verb(name, summary, run)
        parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help=f"{file}; or give one in flags")
        return parser

    parser = entry("comparables", "add comparable sales", _comparables, "sold homes, as CSV, .xlsx or JSON")
    parser.add_argument("--replace", action="store_true", help="drop the sales that it has")
    sales_flags.add_options(parser)
    add_fields(parser.add_argument_group("one sale"), fields.SALE)

    parser = entry(
        "loan", "add a lender's quote, for all this buyer's properties", _loan, "quotes as `hdis quotes` reads them"
    )
    parser.add_argument("--drop", metavar="LENDER", help="remove this lender's quotes; --undo puts them back")
    parser.add_argument("--undo", action="store_true", default=None, help="put back the quotes last removed")
    parser.add_argument("--prime", metavar="PCT", help="today's prime rate, for a variable quote")
    add_fields(parser.add_argument_group("one quote; the first three are needed"), QUOTE_FIELDS)

    parser = entry("insurance", "add a home insurance quote", _insurance, "quotes as `hdis insurance` reads them")
    parser.add_argument("--drop", metavar="INSURER", help="remove this insurer's quotes")
    add_fields(parser.add_argument_group("one quote"), fields.COVER)

    parser = entry("inspection", "add a finding", _inspection, "findings as `hdis inspection` reads them")
    marks = parser.add_mutually_exclusive_group()
    for mark, said in {
        "settle": "mark it as mended",
        "reopen": "mark it as open again",
        "drop": "remove it; `undo` puts it back",
    }.items():
        marks.add_argument(f"--{mark}", type=int, metavar="N", help=f"finding number N: {said}")
    add_fields(parser.add_argument_group("one finding"), fields.FINDING)

    add_fields(verb("certificate", "answer from a status certificate", _certificate), fields.CERTIFICATE)
    parser = verb("done", "tick tasks on the checklist", _done)
    parser.add_argument("tasks", nargs="+", metavar="TASK", help="as `show --all` names them")
    parser.add_argument("--undo", action="store_true", help="take the ticks away")


def _properties(args: argparse.Namespace, name: str | None = None) -> "Properties":
    from hdis.features.property.action import Properties, owner_of
    from hdis.home import Home

    home = Home.from_env(sample=args.sample)
    return Properties(home, args.buyer or (owner_of(home, name) if name else None))


def _change(args: argparse.Namespace, edit: Callable[[], "edits.Edit"], notes: Sequence[str] = ()) -> None:
    _write(args, lambda properties, token: properties.change(token, edit()), notes)


def _write(args: argparse.Namespace, write: Callable[["Properties", str], "Saved"], notes: Sequence[str] = ()) -> None:
    from hdis.features.property.text import changed_text

    properties = _properties(args, args.name)
    with naming_flags(_FLAGS):
        review, change, said = write(properties, properties.named(args.name))
    print(review.model_dump_json(indent=2) if args.json else changed_text(review, change, [*said, *notes]))


def _sent(typed: Mapping[str, object]) -> Submission:
    """Flags were shown nothing, so each is a change."""
    return Submission(_FLAGS, {key: str(value) for key, value in typed.items()})


def _only_one(*ways: object) -> None:
    if sum(way not in (None, {}) for way in ways) != 1:
        raise UserError("Give a file, or one entry in flags, or one to change: just one of them. See --help.")


def _add(args: argparse.Namespace) -> None:
    from hdis.features.property.text import review_text

    with naming_flags(_FLAGS):
        review = _properties(args).add(args.name, typed_fields(args, fields.DETAILS))
    print(review.model_dump_json(indent=2) if args.json else review_text(review))


def _set(args: argparse.Namespace) -> None:
    from hdis.features.property.action import edits

    if not (typed := typed_fields(args, fields.DETAILS)):
        raise UserError("Nothing to change. Add a flag, like --price 640000 or --closing 2027-04-15.")
    _change(args, lambda: edits.set_details(_sent(typed)))


def _rename(args: argparse.Namespace) -> None:
    from hdis.features.property.action import edits

    _change(args, lambda: edits.set_details(_sent({"name": args.new_name})))


def _undo(args: argparse.Namespace) -> None:
    from hdis.features.property.action import edits

    _change(args, edits.put_back)


def _comparables(args: argparse.Namespace) -> None:
    from hdis.features.property.action import edits, parse_sale
    from hdis.features.property.value_text import reading_notes

    _only_one(args.file, typed := typed_fields(args, fields.SALE))
    if args.file:
        file = sales_flags.read(args.file, args)
        _change(args, lambda: edits.add_sales(file.sales, replace=args.replace), list(reading_notes(file.reading)))
        if args.json and file.notes:
            print(*file.notes, sep="\n", file=sys.stderr)
    else:
        _change(args, lambda: edits.add_sales([parse_sale(typed)], replace=args.replace, enough=False))


def _loan(args: argparse.Namespace) -> None:
    _only_one(args.file, args.drop, args.undo, typed := typed_fields(args, QUOTE_FIELDS))
    if args.undo:
        return _write(args, lambda properties, token: properties.put_quotes_back(token))
    if args.drop is not None:
        return _write(args, lambda properties, token: properties.drop_lender(token, args.drop))
    filed = args.file and read_quotes(*flags.read_file(args.file))
    return _write(
        args, lambda properties, token: properties.add_quotes(token, filed or [parse_quote(typed)], args.prime)
    )


def _insurance(args: argparse.Namespace) -> None:
    from hdis.features.property.action import edits, parse_cover
    from hdis.features.property.advisers import read_cover

    _only_one(args.file, args.drop, typed := typed_fields(args, fields.COVER))
    if args.drop is not None:
        return _change(args, lambda: edits.drop_insurer(args.drop))
    filed = args.file and read_cover(*flags.read_file(args.file))
    return _change(args, lambda: edits.add_insurance_quotes(filed or [parse_cover(typed)]))


def _inspection(args: argparse.Namespace) -> None:
    from hdis.features.property.action import edits, parse_finding
    from hdis.features.property.advisers import read_inspection

    _only_one(args.file, args.settle, args.reopen, args.drop, typed := typed_fields(args, fields.FINDING))
    if args.file:
        return _change(args, lambda: edits.add_findings(*read_inspection(*flags.read_file(args.file))))
    if typed:
        return _change(args, lambda: edits.add_findings([parse_finding(typed)]))
    if args.drop is not None:
        return _change(args, lambda: edits.drop_finding(args.drop))
    number = args.reopen if args.settle is None else args.settle
    return _change(args, lambda: edits.settle_finding(number, settled=args.settle is not None))


def _certificate(args: argparse.Namespace) -> None:
    from hdis.features.property.action import edits

    if not (typed := typed_fields(args, fields.CERTIFICATE)):
        raise UserError("Nothing to change. Add an answer, like --special-assessment 0 or --lawsuits no.")
    _change(args, lambda: edits.answer_certificate(_sent(typed)))


def _done(args: argparse.Namespace) -> None:
    from hdis.features.property.action import edits

    _change(args, lambda: edits.tick([task.replace("-", "_") for task in args.tasks], done=not args.undo))


def _show(args: argparse.Namespace) -> None:
    from hdis.features.plan.text import coping
    from hdis.features.property.text import review_text

    properties = _properties(args, args.name)
    review, rows = properties.tested(properties.review(properties.named(args.name)))
    print(review.model_dump_json(indent=2) if args.json else review_text(review, coping(rows), everything=args.all))


def _list(args: argparse.Namespace) -> None:
    from hdis.features.property.text import list_text

    properties = _properties(args)
    print(properties.overview().model_dump_json(indent=2) if args.json else list_text(properties.glances()))


def _compare(args: argparse.Namespace) -> None:
    from hdis.features.property.text import comparison_text

    overview = _properties(args, next(iter(args.names), None)).overview(args.names)
    if not overview.properties:
        raise UserError("There is no property to compare. Add one with `hdis property add`.")
    print(overview.model_dump_json(indent=2) if args.json else comparison_text(overview))


def _remove(args: argparse.Namespace) -> None:
    from hdis.terminal.layout import paragraph

    properties = _properties(args, args.name)
    properties.remove(properties.named(args.name))
    said = f"Removed {args.name}, with all that was entered about it. A backup made earlier still holds it."
    print(json.dumps({"removed": args.name}) if args.json else paragraph(said))


def _calendar(args: argparse.Namespace) -> None:
    from hdis.features.property.action import calendar_of

    properties = _properties(args, args.name)
    content = calendar_of(properties.review(properties.named(args.name)))
    if args.output:
        _save(args.output, content)
    else:
        sys.stdout.buffer.write(content)


def _sheet(args: argparse.Namespace) -> None:
    from hdis.features.property.action import closing_statement, offer_sheet

    properties = _properties(args, args.name)
    make = offer_sheet if args.sheet == "offer-sheet" else closing_statement
    _save(args.output, make(properties.review(properties.named(args.name))))


def _save(path: Path, content: bytes) -> None:
    from hdis.terminal.layout import paragraph

    write_file(path, content)
    print(paragraph(f"Wrote {path}."))
