"""How many of a real model's replies pass the checks. It needs a server, so CI does not run it.

    HDIS_LLM_BASE_URL=http://127.0.0.1:8080/v1 HDIS_LLM_MODEL=NAME python tests/benchmarks/language_model.py

Each role is asked about the sample's condos in months from four phases. Every reply is printed with its verdict.
"""

import sqlite3
import sys
from collections import Counter
from contextlib import closing
from dataclasses import replace
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

from hdis.pipeline import Pipeline, assess_buyer
from hdis_services.ingest.sample import sample_observations
from hdis_services.memo import narrator
from hdis_services.plateau import language_model as plateau
from hdis_services.regime import language_model as regime
from hdis_shared.base.settings import Settings
from hdis_shared.buyers.profile import Buyer
from hdis_shared.data.dataset import Dataset
from hdis_shared.llm.config import ModelConfig
from hdis_shared.llm.consultation import Consultation
from hdis_shared.llm.journal import FILE
from hdis_shared.policy.loading import default_policy

MONTHS = ((2022, 2), (2022, 12), (2025, 1), (2025, 11))  # the rate shock, the false bottom, the true one, the recovery
PATIENCE = 600  # seconds. This measures the replies, not the machine


def ask_all(config, settings):
    """Returns how many of the months kept their action."""
    policy = default_policy()
    pipeline = Pipeline(Dataset(sample_observations(["gta"])), policy, sample=True)
    kept = 0
    for year, month in MONTHS:
        by_rules = pipeline.market("gta", date(year, month, 20), ["condo"])
        plain = assess_buyer(by_rules, Buyer(), policy)
        model = Consultation(replace(config, deadline=PATIENCE), settings)
        model.ask(regime.question(plain.signals, plain.regime, policy.regime))
        model.ask(plateau.question(plain.plateau, plain.signals, policy))
        model.ask(narrator.question(plain))
        # The product's own path now finds those replies stored.
        labelled = plateau.consult(regime.consult(by_rules, policy, settings), policy, settings)
        kept += assess_buyer(labelled, Buyer(), policy).decision == plain.decision
    return kept


def report(calls, kept):
    for call in calls:
        print(f"{call['role']}, attempt {call['attempt']}, {call['verdict']}\n  {call['packet']}")
        print(" ", " ".join((call["reply"] or "").split()))
    print("\n| role | calls | passed first time | passed on retry | other verdicts |\n|---|---|---|---|---|")
    for role in dict.fromkeys(call["role"] for call in calls):
        own = [call for call in calls if call["role"] == role]
        passed = Counter(call["attempt"] for call in own if call["verdict"] == "accepted")
        others = Counter(call["verdict"] for call in own if call["verdict"] != "accepted")
        verdicts = "; ".join(f"{count} {verdict}" for verdict, count in others.most_common())
        print(f"| {role} | {len(own)} | {passed[1]} | {passed[2]} | {verdicts} |")
    tokens = [sum(call[kind] for call in calls) for kind in ("prompt_tokens", "completion_tokens")]
    print(f"\nTokens: {tokens[0]:,} in, {tokens[1]:,} out. Decision unchanged in {kept} of {len(MONTHS)} months.")


def main():
    if (config := ModelConfig.from_env()) is None:
        sys.exit("Set HDIS_LLM_BASE_URL and HDIS_LLM_MODEL to a running server.")
    with TemporaryDirectory() as home:
        settings = Settings(Path(home), offline=True)
        kept = ask_all(config, settings)
        with closing(sqlite3.connect(settings.home / FILE)) as db:
            db.row_factory = sqlite3.Row
            report(db.execute("SELECT * FROM calls ORDER BY id").fetchall(), kept)


if __name__ == "__main__":
    main()
