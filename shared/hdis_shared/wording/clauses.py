"""From a clause to a sentence."""

from hdis_shared.wording.formats import capital


def sentence(clause: str) -> str:
    return f"{capital(clause)}."
