"""Marks on the fields of a model that are not computed facts, which replay therefore leaves out."""

from typing import Annotated


class NotAFact:
    """Put one in a field's `Annotated` to keep the field out of replay."""


PROSE = NotAFact()  # wording, which any release may improve
Prose = Annotated[str, PROSE]
Sentences = Annotated[tuple[str, ...], PROSE]
