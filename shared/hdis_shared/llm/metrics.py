"""What the model costs, and how often it is overruled."""

from typing import get_args

from prometheus_client import Counter, Histogram

from hdis_shared.llm.question import FAULT_WORDS, Role

CALLS = Counter("hdis_llm_calls", "Calls to the model: accepted, rejected or failed.", ["role", "outcome"])
REJECTIONS = Counter("hdis_llm_rejections", "Replies that failed a check.", ["role", "reason"])
TOKENS = Counter("hdis_llm_tokens", "Tokens, as the server counts them.", ["role", "kind"])
ANSWERS = Counter("hdis_llm_answers", "Who answered: the model, the store, or rules.", ["role", "source"])
SECONDS = Histogram("hdis_llm_call_seconds", "Time for a call.", ["role"], buckets=(0.25, 1, 2.5, 5, 10, 20, 40))

_LABELS = {
    CALLS: ("accepted", "rejected", "failed"),
    REJECTIONS: tuple(FAULT_WORDS),
    TOKENS: ("prompt", "completion"),
    ANSWERS: ("model", "store", "rules"),
}
# A counter that first appears at 1 shows no increase.
for _counter, _values in _LABELS.items():
    for _role in get_args(Role):
        for _value in _values:
            _counter.labels(_role, _value)
