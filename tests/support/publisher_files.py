"""Files shaped like CREA's, the Bank of Canada's and Statistics Canada's, with made-up figures."""

import io
import json
import math
import zipfile
from datetime import date

import openpyxl

from hdis_shared.base.dates import month_of, month_start


def months(first: date, last: date, step=1):
    return [month_start(month) for month in range(month_of(first), month_of(last) + 1, step)]


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return out.getvalue()


def workbook(sheets, edit=lambda book: None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    edit(book)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def condo_price(month: date):
    return 400_000 + 1_500 * (month_of(month) - month_of(date(2015, 1, 1))) + 700 * (month_of(month) % 5)


def crea_workbook(dates, *, adjusted=True, sheet="GREATER_TORONTO", shift=0):
    suffix = "_SA" * adjusted
    kinds = {"Composite": 2, "Single_Family": 3, "One_Storey": 2.5, "Townhouse": 1.5, "Apartment": 1}
    header = ["Date", f"Apartment_HPI{suffix}", *(f"{kind}_Benchmark{suffix}" for kind in kinds)]
    prices = [condo_price(day) + shift if isinstance(day, date) else 400_000 for day in dates]
    rows = [[day, 100, *(price * k for k in kinds.values())] for day, price in zip(dates, prices, strict=True)]
    return workbook({"AGGREGATE": [header, [dates[0], *[1] * 6]], sheet: [header, *rows, [None] * 7]})


def crea_zip(last: date):
    dates = months(date(2015, 1, 1), last)
    return zipped(
        {
            "Not Seasonally Adjusted (M).xlsx": crea_workbook(dates, adjusted=False, shift=900),
            "Seasonally Adjusted (M).xlsx": crea_workbook(dates),
            "Not Seasonally Adjusted (Q).xlsx": crea_workbook(["2015Q1", "2015Q2"], adjusted=False),
            "Not Seasonally Adjusted (A).xlsx": crea_workbook([2015, 2016], adjusted=False),
        }
    )


def valet_json(code, values):
    rows = [{"d": str(day), code: {"v": str(value)}} for day, value in values.items()]
    return json.dumps({"terms": {}, "seriesDetail": {code: {}}, "observations": rows}).encode()


def wds_item(vector, values, *, scale=0, status="SUCCESS", code=0):
    points = [{"refPer": str(day), "value": value, "scalarFactorCode": scale} for day, value in values.items()]
    return {"status": status, "object": {"responseStatusCode": code, "vectorId": vector, "vectorDataPoint": points}}


def wds_json(*items):
    return json.dumps(items).encode()


def statcan_zip(rows):
    """Rows of date, unit, vector and value."""
    lines = ['\ufeff"REF_DATE","GEO","UOM","SCALAR_ID","VECTOR","VALUE","STATUS"']
    lines += [f'"{day}","Toronto, Ontario","{unit}","0","v{vector}","{value}",""' for day, unit, vector, value in rows]
    return zipped({"11100190.csv": "\n".join(lines) + "\n", "11100190_MetaData.csv": '"Cube Title","Product Id"\n'})


def house_prices(last, first=date(1970, 1, 1), countries=("CA", "SE", "US"), scale=1):
    """Made-up waves, by country and quarter."""
    return {
        (country, day): round(scale * 80 * math.exp(0.004 * n + 0.25 * math.sin(n / (6 + i) + i)), 4)
        for i, country in enumerate(countries)
        for n, day in enumerate(months(date(1970, 1, 1), last, 3))
        if day >= first
    }


def _quarter(day):
    return f"{day.year}-Q{(day.month + 2) // 3}"


def bis_reply(prices):
    rows = (f"Q,{country},R,628,{_quarter(day)},{value},A,F\n" for (country, day), value in prices.items())
    return f"FREQ,REF_AREA,VALUE,UNIT_MEASURE,TIME_PERIOD,OBS_VALUE,OBS_STATUS,OBS_CONF\n{''.join(rows)}".encode()


def bis_bulk(prices):
    """With the nominal index, the yearly change and an aggregate, none of which is wanted."""
    days, countries = sorted({day for _, day in prices}), dict.fromkeys(country for country, _ in prices)
    lines = [f"FREQ,REF_AREA,Reference area,VALUE,Value,UNIT_MEASURE,{','.join(map(_quarter, days))}"]
    for country in countries:
        lines.append(f"Q,{country},Name,R,Real,628,{','.join(str(prices.get((country, day), '')) for day in days)}")
        lines += [
            f"Q,{key}{',7' * len(days)}" for key in (f"{country},Name,N,Nominal,628", f"{country},Name,R,Real,771")
        ]
    return "\n".join([*lines, f"Q,XW,World,R,Real,628{',7' * len(days)}", ""]).encode()
