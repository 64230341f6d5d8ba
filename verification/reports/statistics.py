"""Estimates and their 95% intervals. The unit is the task, since trials of one task are not independent."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import comb, sqrt
from statistics import NormalDist, fmean, pvariance

Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float
    tasks: int


def pass_at(k: int, trials: int, passes: int) -> float:
    """The chance that at least one of k trials passes, without bias."""
    return 1 - comb(trials - passes, k) / comb(trials, k)


def pass_all(k: int, trials: int, passes: int) -> float:
    """The chance that all of k trials pass (pass^k), without bias."""
    return comb(passes, k) / comb(trials, k)


def mean_rate(rates: Sequence[float]) -> Estimate | None:
    """Wilson's interval, with each task's rate as one observation.

    A rate with mean p varies no more than a coin with that mean, so this errs on the wide side.
    """
    if not rates:
        return None
    count, mean = len(rates), fmean(rates)
    centre = (count * mean + Z**2 / 2) / (count + Z**2)
    reach = Z * sqrt(count * mean * (1 - mean) + Z**2 / 4) / (count + Z**2)
    return Estimate(mean, max(0, min(mean, centre - reach)), min(1, max(mean, centre + reach)), count)


def mean_difference(differences: Sequence[float]) -> Estimate | None:
    """Bonett and Price's interval for paired rates, with each task's difference as one observation.

    It adds one task that gains all and one that loses all, so that a few tasks that agree do not look certain.
    """
    if not differences:
        return None
    padded = [*differences, 1.0, -1.0]
    centre, reach = fmean(padded), Z * sqrt(pvariance(padded) / len(padded))
    return Estimate(fmean(differences), max(-1, centre - reach), min(1, centre + reach), len(differences))
