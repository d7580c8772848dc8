"""Whether any past decision read something that came out after it."""

from hdis.features.call.decide import Situation
from hdis.features.record.audit import Audit, run_audit


def audit(case: Situation, *, most_days: int | None = None, seed: int = 0) -> Audit:
    """Nothing stored is changed. Raises UserError if there is nothing to audit."""
    case.prepare()
    return run_audit(case.pipeline, case.buyer, case.as_of, most_days=most_days, seed=seed)
