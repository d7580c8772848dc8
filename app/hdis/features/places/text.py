"""A place's figures, and the table of all places, as the terminal shows them."""

from hdis.features.places.action import Comparison, PlaceReport
from hdis.terminal.layout import columns, paragraph
from hdis_shared.wording import places as words

MONTHS_SHOWN = 13
_SAMPLE = f"SAMPLE: {words.SYNTHETIC}"


def report_text(report: PlaceReport) -> str:
    head, rows = words.side_by_side(report.recent, report.year_ago, report.region)
    months = [words.month_cells(month.month, month.model_dump()) for month in report.months[-MONTHS_SHOWN:]]
    earlier = len(report.months) - len(months)
    return "\n".join(
        [
            *[_SAMPLE, ""] * report.sample,
            *map(paragraph, words.summary(report.recent, report.control, report.as_of)),
            "",
            *columns([head, *rows], "<" + ">" * (len(head) - 1)),
            *[paragraph(words.THIN_NOTE, "  ")] * any(each and each.thin for each in (report.recent, report.region)),
            "",
            *columns([words.MONTH_HEADINGS, *months], "<>>>>>>>"),
            *[f"  --json has all {len(report.months)} months."] * bool(earlier),
        ]
    )


def comparison_text(table: Comparison) -> str:
    known = table.limits is not None
    rows = [
        [row.name, *words.place_cells(row.recent, row.control), *[words.AFFORDABLE[row.affordable]] * known]
        for row in table.places
    ]
    head = ["Place", *words.PLACE_HEADINGS, *[words.AFFORDABLE_HEADING] * known]
    budget = words.budget(table.limits.in_toronto, table.limits.elsewhere) if table.limits else words.NO_BUDGET
    return "\n".join(
        [
            *[_SAMPLE, ""] * table.sample,
            paragraph(f"{words.table_title(table.home_type, table.month)}. {budget}"),
            *[paragraph(words.within_reach(len(table.within_reach), [row.name for row in table.best]))] * known,
            "",
            *columns([head, *rows], "<>>>>><" + "<" * known, indent=""),
            "",
            *map(paragraph, (words.THIN_NOTE, words.UPPER_HAND_NOTE)),
        ]
    )
