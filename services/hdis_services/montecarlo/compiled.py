"""The kernel, compiled once for each tile size and kept on disk between runs."""

import os
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import jax
import numpy as np
from jax.experimental.compilation_cache import compilation_cache
from jax.stages import Compiled

from hdis_services.montecarlo import kernel

# Every result is read at once, so handing the work to another thread first would only add a wait.
jax.config.update("jax_cpu_enable_async_dispatch", False)  # type: ignore[no-untyped-call]

# XLA stops at 256 bits unless asked. A processor without wider vectors ignores this, and results are the same.
_OPTIONS: dict[str, Any] = {"xla_cpu_prefer_vector_width": 512}
_UNREADABLE, _UNWRITABLE = (f"Error {verb} persistent compilation cache" for verb in ("reading", "writing"))


class Programs(NamedTuple):
    draw: Compiled
    replay: Compiled
    follow: Compiled
    keep: Callable[[Any], Any]  # puts an array where replays can read it without a copy


def keep_in(folder: Path) -> None:
    """Store compiled code in `folder`. If it cannot be written, every run compiles for itself."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return
    if not os.access(folder, os.W_OK):
        return
    warnings.filterwarnings("ignore", _UNWRITABLE)  # a full disk only costs a compilation
    warnings.filterwarnings("error", _UNREADABLE)  # for `compile_for` to catch
    compilation_cache.reset_cache()
    compilation_cache.set_cache_dir(str(folder))
    jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)  # type: ignore[no-untyped-call]


def compile_for(shape: tuple[int, int, int], kinds: int) -> Programs:
    try:
        return _compile(shape, kinds)
    except UserWarning:
        # JAX never overwrites an entry, so a damaged one would cost a compilation in every run to come.
        for entry in Path(jax.config.values["jax_compilation_cache_dir"]).glob("*-cache"):
            with suppress(OSError):
                entry.unlink()
        warnings.filterwarnings("ignore", _UNREADABLE)
        return _compile(shape, kinds)


def _compile(shape: tuple[int, int, int], kinds: int) -> Programs:
    # Only the shapes of these examples are read.
    corner, shocks = np.empty(3, np.uint32), np.empty((3, kinds), np.float32)
    tile, terms = np.empty(shape, np.float32), np.empty(6, np.float32)
    # XLA compiles without the interpreter's lock, so one program compiles while the next is traced.
    with ThreadPoolExecutor(2) as pool:
        replay = pool.submit(jax.jit(kernel.replay).lower(tile, tile, tile[:, 0], terms).compile, _OPTIONS)
        follow = pool.submit(jax.jit(kernel.follow).lower(tile, tile[..., 0], terms[:1]).compile, _OPTIONS)
        draw = jax.jit(partial(kernel.draw, shape=shape)).lower(corner, shocks).compile(_OPTIONS)
        keep = np.asarray if jax.default_backend() == "cpu" else jax.device_put
        return Programs(draw, replay.result(), follow.result(), keep)
