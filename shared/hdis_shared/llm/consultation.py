"""Asks, checks, retries once, and otherwise says why rules must answer."""

import logging
import sqlite3
import time
from functools import cached_property

from hdis_shared.base import clock
from hdis_shared.base.errors import UserError
from hdis_shared.base.settings import Settings
from hdis_shared.llm import metrics
from hdis_shared.llm.config import ModelConfig
from hdis_shared.llm.journal import FILE, Journal
from hdis_shared.llm.question import FAULT_WORDS, Completion, NoReplyError, Question, R, RejectedError

ATTEMPTS = 2
_MORE_ROOM = (
    "; a reasoning model spends its tokens on thinking, so set HDIS_LLM_REASONING_EFFORT to none or low, "
    "or raise HDIS_LLM_MAX_TOKENS"
)

log = logging.getLogger(__name__)


class Consultation:
    """Any number of questions, within one deadline that starts now."""

    def __init__(self, config: ModelConfig, settings: Settings) -> None:
        self._config, self._settings = config, settings
        self._ends = time.monotonic() + config.deadline

    @cached_property
    def _journal(self) -> Journal:
        return Journal(self._settings, self._config)

    def ask(self, question: Question[R]) -> R | str:
        try:
            reply, fresh = self._answer(question)
        except NoReplyError as error:
            reason = str(error)
        except (UserError, sqlite3.Error):
            reason = f"{FILE} in the home folder cannot be used"  # a reply that cannot be audited is not used
        else:
            metrics.ANSWERS.labels(question.role, "model" if fresh else "store").inc()
            return reply
        metrics.ANSWERS.labels(question.role, "rules").inc()
        log.warning("Rules answered for the %s role: %s.", question.role, reason)
        return reason

    def _answer(self, question: Question[R]) -> tuple[R, bool]:
        """Stored replies face today's checks again. The first that passes is the answer, for every replica."""
        fresh = False
        while True:
            rejected = []
            for verdict in map(question.judge, self._journal.replies(question)):
                if not isinstance(verdict, RejectedError):
                    return verdict, fresh
                rejected.append(verdict)
            if len(rejected) >= ATTEMPTS:
                fault = rejected[-1].fault
                raise NoReplyError(f"the model's reply {FAULT_WORDS[fault]}{_MORE_ROOM if fault == 'cut_off' else ''}")
            self._call(question, rejected)
            fresh = True

    def _call(self, question: Question[R], rejected: list[RejectedError]) -> None:
        if self._journal.breaker_open(clock.now()):
            raise NoReplyError("the model's server keeps failing, and is left alone for a few minutes")
        from hdis_shared.llm import client

        if (left := self._ends - time.monotonic()) <= 0:
            raise NoReplyError(client.TIMED_OUT)
        messages, attempt = question.messages(*rejected), len(rejected) + 1
        try:
            with metrics.SECONDS.labels(question.role).time():
                completion = client.complete(self._config, messages, question.role, question.schema, left)
        except NoReplyError as error:
            metrics.CALLS.labels(question.role, "failed").inc()
            self._journal.add(question, attempt, None, f"failed: {error}", clock.now())
            raise
        self._journal.add(question, attempt, completion, _verdict(question, completion), clock.now())


def _verdict(question: Question[R], completion: Completion) -> str:
    role, judged = question.role, question.judge(completion)
    metrics.TOKENS.labels(role, "prompt").inc(completion.prompt_tokens)
    metrics.TOKENS.labels(role, "completion").inc(completion.completion_tokens)
    if isinstance(judged, RejectedError):
        metrics.CALLS.labels(role, "rejected").inc()
        metrics.REJECTIONS.labels(role, judged.fault).inc()
        return f"rejected: {judged.fault}"
    metrics.CALLS.labels(role, "accepted").inc()
    return "accepted"
