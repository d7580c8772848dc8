"""One JSON object a line, on standard error."""

import logging
import sys
import traceback
from pathlib import Path

import structlog

log: structlog.typing.FilteringBoundLogger = structlog.get_logger()


def configure(service: str, least: int = logging.INFO) -> None:
    def name_service(_: object, __: str, entry: structlog.typing.EventDict) -> structlog.typing.EventDict:
        entry["service"] = service
        # A library's traceback can quote the event it failed on.
        if isinstance(info := entry.pop("exc_info", None), tuple) and info[1]:
            entry.update(blame(info[1]))
        return entry

    shared: list[structlog.typing.Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        name_service,
    ]
    render = structlog.processors.JSONRenderer()
    structlog.configure(
        processors=[*shared, render],
        wrapper_class=structlog.make_filtering_bound_logger(least),
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
    )
    handler = logging.StreamHandler()
    handler.setFormatter(structlog.stdlib.ProcessorFormatter(processor=render, foreign_pre_chain=shared))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)


def blame(error: BaseException) -> dict[str, str]:
    """An error's kind and place. Its message stays out of the logs, since it can quote a buyer's finances."""
    frames = traceback.extract_tb(error.__traceback__)[-3:]
    return {"error": type(error).__name__, "at": " > ".join(f"{Path(f.filename).name}:{f.lineno}" for f in frames)}
