"""The Monte Carlo in plain NumPy: the reference for the kernel's answers, and the baseline for its speed.

It shares no code with the kernel. It is as fast as we could make it: single precision, NumPy's quickest generator,
shocks placed sparsely, and each month worked in place on rows that fit in the cache.
"""

import numpy as np


def shock_rates(rng, dice, months):
    """The cells of the months x paths grid that are under a shock, their summed rates, and each kind's paths."""
    size = months * dice.paths
    flags = np.zeros(size, np.uint8)
    struck = np.zeros((len(dice.shocks), dice.paths), bool)
    for kind, shock in enumerate(dice.shocks):
        starts = rng.choice(size, rng.binomial(size, shock.chance), replace=False, shuffle=False)
        struck[kind, starts % dice.paths] = True
        cells = (starts[:, None] + dice.paths * np.arange(shock.months)).ravel()
        flags[cells[cells < size]] |= 1 << kind
    sums = [sum(s.rate for kind, s in enumerate(dice.shocks) if n >> kind & 1) for n in range(1 << len(dice.shocks))]
    cells = np.flatnonzero(flags != 0)
    return cells, np.array(sums, np.float32)[flags[cells]], struck


def growth(scenario, seed, months):
    """Each month's price over the one before, months x paths; and each kind of shock's paths."""
    rng = np.random.Generator(np.random.SFC64(seed))
    steps = rng.standard_normal((months, scenario.dice.paths), np.float32)
    steps *= scenario.volatility * (1 - scenario.persistence**2) ** 0.5
    if scenario.persistence:
        steps[0] += scenario.persistence * scenario.start
        for month in range(1, months):
            steps[month] += scenario.persistence * steps[month - 1]
    steps += 1 + scenario.drift
    cells, rates, struck = shock_rates(rng, scenario.dice, months)
    steps.ravel()[cells] += rates - scenario.drift
    return steps, struck


def prices(scenario, seed, months):
    return growth(scenario, seed, months)[0].cumprod(axis=0)


def outcome(scenario, seed):
    steps, struck = growth(scenario, seed, scenario.dice.months)
    price, peak, trough, ratio = np.ones((4, scenario.dice.paths), np.float32)
    for step in steps:
        price *= step
        np.maximum(peak, price, out=peak)
        np.minimum(trough, np.divide(price, peak, out=ratio), out=trough)
    ordered, paths = np.sort(price), len(price)
    among_worst = (struck & (price <= ordered[paths // 10])).sum(axis=1)
    return {
        "p10": ordered[paths // 10] - 1,
        "p25": ordered[paths // 4] - 1,
        "median": ordered[paths // 2] - 1,
        "mean_deepest_fall": trough.mean() - 1,
        "p95_deepest_fall": np.partition(trough, paths // 20)[paths // 20] - 1,
        "chance_of_loss": np.count_nonzero(price < 1) / paths,
        "worst_tenth_shock": scenario.dice.shocks[among_worst.argmax()].name if among_worst.any() else None,
    }


def followed(trend, paths, seed):
    """`trend` is precedents x months of log prices, and each is used equally."""
    rng = np.random.Generator(np.random.SFC64(seed))
    count, months = trend.shape
    steps = rng.standard_normal((months, paths.blocks * 16 // count, count), np.float32)
    steps *= paths.walk
    walked, price, peak, low, trough = np.zeros((5, *steps.shape[1:]), np.float32)
    for month, (step, level) in enumerate(zip(steps, np.ascontiguousarray(trend.T), strict=True), 1):
        walked += step
        np.add(walked, level, out=price)
        np.minimum(low, price, out=low)
        np.maximum(peak, price, out=peak)
        np.minimum(trough, np.subtract(price, peak, out=step), out=trough)
        if month == 24:
            further_fall = np.count_nonzero(low < np.log(0.95)) / low.size
    ends, lows, troughs = (np.exp(np.sort(each, axis=None)) - 1 for each in (price, low, trough))
    return {
        "p10": ends[ends.size // 10],
        "p25": ends[ends.size // 4],
        "median": ends[ends.size // 2],
        "mean_deepest_fall": troughs.mean(),
        "p95_deepest_fall": troughs[ends.size // 20],
        "chance_of_loss": np.count_nonzero(ends < 0) / ends.size,
        "low_p10": lows[ends.size // 10],
        "low_p25": lows[ends.size // 4],
        "further_fall": further_fall,
    }
