"""Writes the two Grafana dashboards. `make docs` runs it."""

import json
from pathlib import Path
from typing import Any

from hdis_shared.data.series import SEGMENTS
from hdis_shared.policy.loading import default_policy
from hdis_shared.wording.labels import COMPONENT_WORDS
from hdis_shared.wording.notices import SYNTHETIC

Json = dict[str, Any]
Box = tuple[int, int, int, int]  # x, y, width, height on a grid 24 wide
SOURCE = {"type": "prometheus", "uid": "prometheus"}
MARKET = 'area="$area",segment="$segment"'
BUYER = 'buyer="$buyer"'
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9")  # safe for colour blindness


def panel(kind: str, title: str, box: Box, targets: list[Json], defaults: Json, options: Json, **rest: Any) -> Json:
    return {
        "type": kind,
        "title": title,
        "datasource": SOURCE,
        "gridPos": dict(zip("xywh", box, strict=True)),
        "targets": [{"refId": chr(ord("A") + i), "datasource": SOURCE, **target} for i, target in enumerate(targets)],
        "fieldConfig": {"defaults": defaults, "overrides": rest.pop("overrides", [])},
        "options": options,
        **rest,
    }


def steps(*levels: tuple[float | None, str]) -> Json:
    return {"mode": "absolute", "steps": [{"value": value, "color": colour} for value, colour in levels]}


def worded(meanings: dict[int, tuple[str, str]]) -> list[Json]:
    options = {str(value): {"text": text, "color": colour} for value, (text, colour) in meanings.items()}
    return [{"type": "value", "options": options}]


def stat(title: str, box: Box, expr: str, *, label: str = "", about: str = "", **defaults: Any) -> Json:
    """The current value, or with `label` the text of its labels."""
    options = {
        "reduceOptions": {"calcs": ["lastNotNull"]},
        "colorMode": "background" if "mappings" in defaults else "value",
        "graphMode": "none",
        "textMode": "name" if label else "value",
    }
    target = {"expr": expr, "instant": True, "range": False, "legendFormat": label or "__auto"}
    defaults = {"thresholds": steps((None, "text")), "noValue": "no data yet", **defaults}
    return panel("stat", title, box, [target], defaults, options, description=about)


def by_month(
    title: str, box: Box, series: dict[str, str], *lines: float, stacked: bool = False, **defaults: Any
) -> Json:
    """Prometheus has no past for months judged before it started, so the month is a label and the axis."""
    targets = [
        {"expr": f"max by (month) ({selector})", "instant": True, "range": False, "format": "table"}
        for selector in series.values()
    ]
    columns = [f"Value #{chr(ord('A') + i)}" for i in range(len(series))] if len(series) > 1 else ["Value"]
    transformations = [
        {"id": "joinByField", "options": {"byField": "month", "mode": "outer"}},
        {"id": "filterFieldsByName", "options": {"include": {"names": ["month", *columns]}}},
        {"id": "sortBy", "options": {"sort": [{"field": "month"}]}},
        {"id": "organize", "options": {"renameByName": dict(zip(columns, series, strict=True))}},
    ]
    overrides = [
        {
            "matcher": {"id": "byName", "options": name},
            "properties": [{"id": "color", "value": {"mode": "fixed", "fixedColor": colour}}],
        }
        for name, colour in zip(series, COLOURS, strict=False)
    ]
    defaults |= {
        "thresholds": steps((None, "transparent"), *((line, "text") for line in lines)),
        "custom": {"thresholdsStyle": {"mode": "dashed" if lines else "off"}, "fillOpacity": 90},
    }
    options = {
        "xField": "month",
        "orientation": "vertical",
        "stacking": "normal" if stacked else "none",
        "showValue": "never",
        "xTickLabelSpacing": 100,
        "legend": {"showLegend": True, "placement": "bottom"},
        "tooltip": {"mode": "multi"},
    }
    return panel(
        "barchart", title, box, targets, defaults, options, transformations=transformations, overrides=overrides
    )


def over_time(title: str, box: Box, expr: str, legend: str, unit: str = "short") -> Json:
    target = {"expr": expr, "legendFormat": legend}
    return panel("timeseries", title, box, [target], {"unit": unit, "min": 0}, {"legend": {"showLegend": True}})


def variable(name: str, metric: str) -> Json:
    query = f"label_values({metric}, {name})"
    return {
        "name": name,
        "label": name.title(),
        "type": "query",
        "datasource": SOURCE,
        "query": query,
        "refresh": 2,
        "sort": 1,
    }


def dashboard(uid: str, title: str, panels: list[Json], variables: list[Json], **rest: Any) -> Json:
    return {
        "uid": uid,
        "title": title,
        "tags": ["gta-hdis"],
        "schemaVersion": 39,
        "editable": False,
        "refresh": "30s",
        "timezone": "America/Toronto",
        "time": {"from": "now-6h", "to": "now"},
        "links": [{"type": "dashboards", "tags": ["gta-hdis"], "title": "Dashboards"}],
        "templating": {"list": variables},
        "panels": [{"id": number, **each} for number, each in enumerate(panels, 1)],
        **rest,
    }


def now(name: str, more: str = "") -> str:
    return f"max(hdis_market_{name}{{{MARKET}{more}}})"


def past(name: str, more: str = "") -> str:
    return f"hdis_history_{name}{{{MARKET}{more}}}"


def buyers(name: str) -> str:
    return f"max(hdis_buyer_{name}{{{BUYER}}})"


def buyer_panels() -> list[Json]:
    policy = default_policy()
    rules = policy.plateau
    action = worded(
        {
            0: ("WAIT", "dark-blue"),
            1: ("PREPARE", "dark-yellow"),
            2: ("BUY, selectively", "dark-green"),
            3: ("BUY", "dark-green"),
        }
    )
    data = worded(
        {
            0: ("Real data", "transparent"),
            1: (SYNTHETIC, "dark-purple"),
            2: ("STALE: needed data is overdue", "dark-red"),
            3: ("SYNTHETIC, and stale", "dark-red"),
        }
    )
    lamp = worded({0: ("Rising", "dark-red"), 1: ("Not rising", "dark-green")})
    call = f"max by (action, confidence, segment) (hdis_buyer_action{{{BUYER}}})"
    status = f"max by (status, month) (hdis_market_status{{{MARKET}}})"
    signs = {words: past("component_points", f',component="{name}"') for name, words in COMPONENT_WORDS.items()}
    stand_in = "Unless you supply price cuts, the sale-to-list ratio stands in for them."
    # fmt: off
    return [
        stat("Data", (0, 0, 4, 3), f"{buyers('sample')} + 2 * ({buyers('stale_series')} > bool 0)", mappings=data),
        stat("Your action", (4, 0, 5, 3), buyers("action_rank"), mappings=action),
        stat("In full", (9, 0, 5, 3), call, label="{{action}} for {{segment}}, {{confidence}} confidence"),
        stat("Market status", (14, 0, 4, 3), status, label="{{status}} in {{month}}"),
        stat("Plateau score", (18, 0, 3, 3), now("probability"), about="A checklist, not a chance.", decimals=2),
        stat("Streak, months", (21, 0, 3, 3), now("streak_months")),
        stat("Leverage (stand-in for price cuts)", (0, 3, 5, 3), now("leverage"), about=stand_in, decimals=2),
        stat("Months of inventory", (5, 3, 4, 3), now("inventory_months"), decimals=1),
        stat("Rates", (9, 3, 3, 3), now("component_points", ',component="RPN"') + " > bool 0", mappings=lamp),
        stat("Payment strain, z", (12, 3, 4, 3), now("affordability_z"), decimals=2),
        stat("Your downside, 1 in 4", (16, 3, 4, 3), buyers("p25_ratio"), unit="percentunit", decimals=1),
        stat("Your regret balance", (20, 3, 4, 3), buyers("rms"), about="Below 0, buying early is worse.", decimals=2),
        by_month("Five signs of a bottom, in points", (0, 6, 10, 7), signs, round(100 * rules.prepare),
                 stacked=True, max=100),
        by_month("Buyer leverage", (10, 6, 7, 7), {"leverage": past("leverage")}, policy.leverage.buyer, min=0, max=1),
        by_month("Inventory, in months", (17, 6, 7, 7),
                 {"months of inventory": past("inventory_months"), "3-month change": past("inventory_change_months")}),
        by_month("Price momentum, with the flat band", (0, 13, 10, 6),
                 {"monthly change": past("price_change_ratio"), "3-month slope": past("price_slope_ratio")},
                 -rules.slope_band, rules.slope_band, unit="percentunit"),
        by_month("Rates, policy and mortgage", (10, 13, 7, 6),
                 {"policy": past("policy_rate_percent"), "mortgage": past("mortgage_rate_percent")}, unit="percent"),
        by_month("Affordability: payment to income, z", (17, 13, 7, 6), {"z": past("affordability_z")}, rules.z_max),
    ]
    # fmt: on


def operations_panels() -> list[Json]:
    p95 = "histogram_quantile(0.95, sum by (service, le) (rate(hdis_handle_seconds_bucket[1h])))"
    charts = [
        ("Ready", "max by (service) (hdis_ready)", "{{service}}"),
        ("Events an hour", 'sum by (service) (increase(hdis_events_handled_total{outcome="ok"}[1h]))', "{{service}}"),
        ("Errors an hour", "sum by (service) (increase(hdis_errors_total[1h]))", "{{service}}"),
        ("Time to handle, 95th percentile", p95, "{{service}}", "s"),
        ("Consumer lag", "max by (service) (hdis_consumer_lag)", "{{service}}"),
        ("Dead letters", "max by (service) (hdis_dead_letters)", "{{service}}"),
        ("Since each feed answered", "max by (feed) (hdis_feed_age_seconds)", "{{feed}}", "s"),
        ("Breaker open", "max by (feed) (hdis_feed_breaker_open)", "{{feed}}"),
        ("Days overdue", "max by (series) (hdis_series_overdue_days)", "{{series}}"),
        ("Published an hour", "sum by (subject) (increase(hdis_events_published_total[1h]))", "{{subject}}"),
        ("Simulations an hour", "sum(increase(hdis_simulations_total[1h]))", "simulations"),
        (
            "Memory",
            "process_resident_memory_bytes * on (instance) group_left (service) hdis_ready",
            "{{service}}",
            "bytes",
        ),
    ]
    return [over_time(title, (i % 3 * 8, i // 3 * 6, 8, 6), *rest) for i, (title, *rest) in enumerate(charts)]


def dashboards() -> dict[str, str]:
    segment = {
        "name": "segment",
        "label": "Segment",
        "type": "custom",
        "query": ",".join(SEGMENTS),
        "current": {"text": SEGMENTS[0], "value": SEGMENTS[0]},
        "options": [{"text": name, "value": name, "selected": name == SEGMENTS[0]} for name in SEGMENTS],
    }
    switches = [segment, variable("area", "hdis_market_probability"), variable("buyer", "hdis_buyer_action")]
    built = {
        "buyer": dashboard("hdis-buyer", "Wait, prepare or buy", buyer_panels(), switches, timepicker={"hidden": True}),
        "operations": dashboard("hdis-operations", "Operations", operations_panels(), []),
    }
    return {f"{name}.json": json.dumps(content, indent=1) + "\n" for name, content in built.items()}


if __name__ == "__main__":
    for name, text in dashboards().items():
        (Path(__file__).parent / "dashboards" / name).write_text(text)
