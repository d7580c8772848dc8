"""The check-up. Whatever is broken, the rest is still checked, so each part is loaded only when its turn comes."""

from collections.abc import Iterator
from contextlib import contextmanager

from hdis.features.doctor import install
from hdis.features.doctor.report import AREAS, Check, CheckArea, Report, anywhere
from hdis.operate.opening import open_home
from hdis_shared.base import clock
from hdis_shared.base.errors import UserError
from hdis_shared.base.settings import Settings


def examine(settings: Settings | None = None, *, sample: bool = False) -> Report:
    """With no settings given, they are read from the environment."""
    report = Report(clock.now(), install.versions(), [], [])
    report.checks.extend(install.checks(report.versions))
    if settings is None:
        try:
            settings = Settings.from_env(sample=sample)
        except UserError as error:  # it names the variable, and not its value
            report.checks.append(Check("home", "Settings", "problem", error.cause))
            return report
        with _surviving(report, "home"):
            open_home(settings)
    with _surviving(report, "install"):
        report.checks.extend(_surroundings(settings))
    with _surviving(report, "home"):
        from hdis.features.doctor import stored
        from hdis.home import Home

        report.checks.extend(stored.checks(Home(settings)))
    with _surviving(report, "feeds"):
        from hdis.features.doctor import publishers
        from hdis.home import Home

        checks, layouts = publishers.examine(Home(settings))
        report.checks.extend(checks)
        report.layouts.extend(layouts)
    return report


def _surroundings(settings: Settings) -> Iterator[Check]:
    from hdis.features.startup import action as startup
    from hdis.web.settings import address
    from hdis_services.ingest import IngestEnvironment
    from hdis_shared.bus.settings import BusEnvironment
    from hdis_shared.llm.config import ModelConfig

    for read in (address, IngestEnvironment.read, BusEnvironment.read, ModelConfig.from_env):
        try:
            read()
        except UserError as error:  # the rest of its message may quote the value
            said = f"{error.cause.split()[0]} cannot be used."
            yield Check("install", "Settings", "problem", said, anywhere("Correct that variable, or unset it."))
    if startup.is_offered(settings) and startup.state(settings) == "outdated":
        yield Check("install", "Start at login", "warning", startup.STATES["outdated"], startup.RENEW)


@contextmanager
def _surviving(report: Report, area: CheckArea) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # its message could hold anything, so only its kind is given
        cure = anywhere("Mend the other problems first. If this one stays, send the report to the maintainers.")
        said = f"The check broke off ({type(error).__name__})."
        report.checks.append(Check(area, AREAS[area], "problem", said, cure))
