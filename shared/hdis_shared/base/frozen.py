"""The base of every model."""

from pydantic import BaseModel, ConfigDict


class Frozen(BaseModel):
    """Immutable, finite, and blind to unknown fields so that a newer writer never breaks a reader."""

    model_config = ConfigDict(frozen=True, extra="ignore", allow_inf_nan=False, defer_build=True)


def settle(value: float) -> float:
    """Round away float noise, so that a value on a threshold compares as equal to it."""
    return round(float(value), 9) + 0.0
