"""Every call to a model, kept for audit. The stored answers and the breaker are both read from it."""

import json
from datetime import datetime, timedelta
from typing import Any

from hdis_shared.base.database import Database, append_only
from hdis_shared.base.settings import Settings
from hdis_shared.base.text import digest
from hdis_shared.llm.config import ModelConfig
from hdis_shared.llm.question import Completion, Question

FILE = "language-model.sqlite"
FAILURES_TO_OPEN = 3
OPEN_FOR = timedelta(minutes=5)
MIGRATIONS = [
    [
        """CREATE TABLE calls (
            id INTEGER PRIMARY KEY, at TEXT NOT NULL, server TEXT NOT NULL, model TEXT NOT NULL,
            role TEXT NOT NULL, prompt_version INTEGER NOT NULL, hash TEXT NOT NULL, packet TEXT NOT NULL,
            attempt INTEGER NOT NULL, reply TEXT, fault TEXT, verdict TEXT NOT NULL,
            prompt_tokens INTEGER NOT NULL, completion_tokens INTEGER NOT NULL)""",
        "CREATE INDEX calls_by_hash ON calls (hash)",
        *append_only("calls"),
    ]
]


class Journal:
    def __init__(self, settings: Settings, config: ModelConfig) -> None:
        self._db = Database(settings.home / FILE, MIGRATIONS)
        self._config = config
        # Mending a setting closes the breaker. The key itself is never stored.
        self._server = _hash(config.model_dump(exclude={"max_tokens"}))

    def replies(self, question: Question[Any]) -> list[Completion]:
        """What this model has answered to this very question, oldest first."""
        query = "SELECT reply, fault FROM calls WHERE hash = ? AND reply IS NOT NULL ORDER BY id"
        with self._db.read() as db:
            return [Completion(*row) for row in db.execute(query, (self._key(question),))]

    def add(self, question: Question[Any], attempt: int, reply: Completion | None, verdict: str, at: datetime) -> None:
        text, fault, *tokens = reply or (None, None, 0, 0)
        asked = (question.role, question.version, self._key(question), json.dumps(dict(question.packet)), attempt)
        with self._db.write() as db:
            db.execute(
                "INSERT INTO calls VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (at.isoformat(), self._server, self._config.model, *asked, text, fault, verdict, *tokens),
            )

    def breaker_open(self, now: datetime) -> bool:
        """Open for a while after the last few calls all went unanswered. The next call is then the probe."""
        query = "SELECT at, reply IS NULL FROM calls WHERE server = ? ORDER BY id DESC LIMIT ?"
        with self._db.read() as db:
            last = db.execute(query, (self._server, FAILURES_TO_OPEN)).fetchall()
        if sum(failed for _, failed in last) < FAILURES_TO_OPEN:
            return False
        return timedelta(0) <= now - datetime.fromisoformat(last[0][0]) < OPEN_FOR

    def _key(self, question: Question[Any]) -> str:
        config = self._config
        asked = (question.role, question.version, question.messages(), question.schema)
        effort = [config.reasoning_effort] if config.reasoning_effort else []  # unset, it leaves older keys as they are
        return _hash(config.base_url, config.model, config.max_tokens, *asked, *effort)


def _hash(*parts: object) -> str:
    return digest(json.dumps(parts).encode())[:32]
