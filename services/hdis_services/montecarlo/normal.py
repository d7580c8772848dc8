"""Random words as uniform and normal numbers."""

import math

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

# Taylor coefficients, highest first. Within a quarter turn either way they are right to 5e-7.
_SINE = [(-1) ** n / math.factorial(2 * n + 1) for n in range(5, -1, -1)]
_COSINE = [(-1) ** n / math.factorial(2 * n) for n in range(5, -1, -1)]


def uniform(words: Array) -> Array:
    """Strictly between 0 and 1, so that its log is finite."""
    return ((words >> 9).astype(np.float32) + 0.5) * 2.0**-23


def normal_pair(first: Array, second: Array) -> Array:
    """Two independent standard normals by Box-Muller, as one complex number.

    jnp.sin and jnp.cos would be most of the cost of a draw on a CPU, so polynomials of half the angle stand in.
    """
    radius = jnp.sqrt(-2 * jnp.log(uniform(first)))
    half = (uniform(second) - 0.5) * math.pi
    sine, cosine = half * _polynomial(_SINE, half * half), _polynomial(_COSINE, half * half)
    return lax.complex(radius * (cosine * cosine - sine * sine), radius * 2 * sine * cosine)


def _polynomial(coefficients: list[float], x: Array) -> Array:
    total = coefficients[0] * x + coefficients[1]
    for coefficient in coefficients[2:]:
        total = total * x + coefficient
    return total
