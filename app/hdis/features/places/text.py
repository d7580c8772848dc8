"""A place's figures, and the shortlist, as the terminal shows them."""

from hdis.features.places import words
from hdis.features.places.action import PlaceReport
from hdis.features.places.shortlist import Comparison
from hdis.terminal.layout import columns, paragraph
from hdis_shared.base.formats import dollars
from hdis_shared.data.places import ANYWHERE
from hdis_shared.wording import places as figures

MONTHS_SHOWN = 13
_SAMPLE = f"SAMPLE: {figures.SYNTHETIC}"


def report_text(report: PlaceReport) -> str:
    head, rows = figures.side_by_side(report.recent, report.year_ago, report.region)
    months = [figures.month_cells(month.month, month.model_dump()) for month in report.months[-MONTHS_SHOWN:]]
    lines = [_SAMPLE, ""] if report.sample else []
    lines += map(paragraph, figures.summary(report.recent, report.control, report.as_of))
    if (place := ANYWHERE[report.place]).districts:
        lines.append(paragraph(words.added_up(place)))
    lines += ["", *columns([head, *rows], "<" + ">" * (len(head) - 1))]
    if any(each and each.thin for each in (report.recent, report.region)):
        lines.append(paragraph(figures.THIN_NOTE, "  "))
    lines += ["", *columns([figures.MONTH_HEADINGS, *months], "<>>>>>>>")]
    if len(report.months) > len(months):
        lines.append(f"  --json has all {len(report.months)} months.")
    return "\n".join(lines)


def comparison_text(table: Comparison) -> str:
    ranked = table.ranked
    own = {}
    if table.mortgage_rate is not None:
        own["A month"] = [dollars(row.monthly_cost or 0) for row in ranked]
    if table.limits:
        own["Against it"] = [words.room(row) for row in ranked]
    rows = [
        [row.name, *cells, *figures.place_cells(row.recent, row.control)]
        for row, *cells in zip(ranked, *own.values(), strict=True)
    ]
    lines = [_SAMPLE, ""] if table.sample else []
    lines += [
        paragraph(" ".join(filter(None, [words.budget(table), words.reach(table)]))),
        paragraph(words.basis(table)),
    ]
    if rows:
        head = ["Place", *own, *figures.PLACE_HEADINGS]
        lines += ["", *columns([head, *rows], "<" + ">" * (len(head) - 2) + "<", indent=""), ""]
        lines += map(paragraph, (figures.THIN_NOTE, figures.UPPER_HAND_NOTE))
    return "\n".join(lines)
