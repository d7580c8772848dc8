"""Writes the two Grafana dashboards. `make docs` runs it."""

import json
from pathlib import Path
from typing import Any

from hdis_shared.data.series import SEGMENTS
from hdis_shared.model.turn import SIGNS, STATES
from hdis_shared.policy.loading import default_policy
from hdis_shared.wording.labels import ACTION_WORDS
from hdis_shared.wording.market import COMPONENT_WORDS
from hdis_shared.wording.notices import SYNTHETIC
from hdis_shared.wording.turn import SIGN_LABELS, SIGN_TESTS, STATE_WORDS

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
    method = policy.plateau
    action = worded(
        {
            0: (ACTION_WORDS["WAIT"], "dark-blue"),
            1: (ACTION_WORDS["PREPARE"], "dark-yellow"),
            2: (ACTION_WORDS["BUY_SELECTIVE"], "dark-green"),
            3: (ACTION_WORDS["BUY_HIGH_CONVICTION"], "dark-green"),
        }
    )
    shades = ("transparent", "dark-blue", "dark-yellow", "dark-green")
    turn = worded({code: (STATE_WORDS[state], shades[code]) for code, state in enumerate(STATES)})
    data = worded(
        {
            0: ("Real data", "transparent"),
            1: (SYNTHETIC, "dark-purple"),
            2: ("STALE: needed data is overdue", "dark-red"),
            3: ("SYNTHETIC, and stale", "dark-red"),
        }
    )
    holds = worded({0: ("Not yet", "dark-red"), 1: ("Yes", "dark-green")})
    judged = f"max by (month) (hdis_market_status{{{MARKET}}})"
    signs = {SIGN_LABELS[name]: past("sign", f',sign="{name}"') for name in SIGNS}
    checks = {
        words: past("component_points", f',component="{name}"') for name, words in COMPONENT_WORDS[policy.rules].items()
    }
    stand_in = "Unless you supply price cuts, the sale-to-list ratio stands in for them."
    only_2 = "no data yet, or policy 1"
    # fmt: off
    return [
        stat("Your call", (0, 0, 8, 3), buyers("action_rank"), mappings=action),
        stat("The market", (8, 0, 8, 3), now("turn_state"), mappings=turn, noValue=only_2),
        stat("Figures for", (16, 0, 3, 3), judged, label="{{month}}"),
        stat("Data", (19, 0, 5, 3), f"{buyers('sample')} + 2 * ({buyers('stale_series')} > bool 0)", mappings=data),
        *(stat(SIGN_TESTS[name], (8 * place, 3, 8, 3), now("sign", f',sign="{name}"'), mappings=holds, noValue=only_2)
          for place, name in enumerate(SIGNS)),
        by_month("Monthly price change, over three months", (0, 6, 8, 6), {"trend": past("price_slope_ratio")}, 0,
                 unit="percentunit"),
        by_month("Homes for sale, against a year ago", (8, 6, 8, 6), {"change": past("listings_year_change_ratio")}, 0,
                 unit="percentunit"),
        by_month("Rates", (16, 6, 8, 6),
                 {"Bank of Canada": past("policy_rate_percent"), "mortgage": past("mortgage_rate_percent")},
                 unit="percent"),
        by_month("Signs that held", (0, 12, 12, 6), signs, stacked=True, min=0, max=len(SIGNS), decimals=0),
        by_month("Five checks of the wider market, in points", (12, 12, 12, 6), checks, round(100 * method.prepare),
                 stacked=True, max=100),
        stat("Months of inventory", (0, 18, 5, 3), now("inventory_months"), decimals=1),
        stat("Room to negotiate, 0 to 1", (5, 18, 5, 3), now("leverage"), about=stand_in, decimals=2),
        stat("Payment strain, z", (10, 18, 4, 3), now("affordability_z"), decimals=2),
        stat("Your downside, 1 in 4", (14, 18, 5, 3), buyers("p25_ratio"), unit="percentunit", decimals=1),
        stat("Your regret balance", (19, 18, 5, 3), buyers("rms"), about="Below 0, buying early is worse.", decimals=2),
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
        ("Notifications an hour", "sum by (outcome) (increase(hdis_notifications_total[1h]))", "{{outcome}}"),
        ("Oldest waiting notification", "max(hdis_notifications_oldest_waiting_seconds)", "age", "s"),
        ("Notification channels", "max by (state) (hdis_notify_channels)", "{{state}}"),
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
