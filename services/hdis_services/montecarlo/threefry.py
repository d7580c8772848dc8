"""Threefry-2x32, the generator behind jax.random, with its rounds unrolled.

jax.random loops over the rounds on a CPU, which keeps them from fusing with what uses them. Calling it by counter
also gives each path and month its own draw, whatever the number of paths or the length of the stay.
"""

import numpy as np
from jax import Array, lax

_ROTATIONS = ((13, 15, 26, 6), (17, 29, 16, 24))
_PARITY = np.uint32(0x1BD11BDA)


def threefry(key: tuple[Array, Array], x: Array, y: Array) -> tuple[Array, Array]:
    """Two random words for each counter (x, y)."""
    keys = (*key, key[0] ^ key[1] ^ _PARITY)
    x, y = x + keys[0], y + keys[1]
    for turn in range(1, 6):
        for bits in _ROTATIONS[(turn - 1) % 2]:
            x = lax.add(x, y)
            rotated = lax.bitwise_or(
                lax.shift_left(y, np.uint32(bits)), lax.shift_right_logical(y, np.uint32(32 - bits))
            )
            y = lax.bitwise_xor(x, rotated)
        x, y = x + keys[turn % 3], y + (keys[(turn + 1) % 3] + np.uint32(turn))
    return x, y
