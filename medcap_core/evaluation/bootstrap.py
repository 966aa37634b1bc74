"""Confidence intervals and paired tests, resampling whole articles or patients."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.floating[Any]]
RESAMPLES = 1000


def ratio(sums: Numbers) -> Numbers:
    return sums[..., 0] / sums[..., 1]


@dataclass(frozen=True, eq=False)
class Statistic:
    """A score as a function of sums over the cases, so that resampling it is one matrix product."""

    per_case: Numbers
    """[case, quantity]."""
    combine: Callable[[Numbers], Numbers] = ratio

    @classmethod
    def mean(cls, values: Sequence[float | None] | Numbers) -> "Statistic":
        """Of the values that are not None or NaN."""
        numbers = np.array(values, dtype=float)
        return cls(np.stack([np.nan_to_num(numbers), ~np.isnan(numbers)], axis=1))


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval. All three are NaN where no case counts."""

    value: float
    low: float
    high: float
    p_value: float | None = None
    """Two-sided, for a difference."""

    def __format__(self, digits: str) -> str:
        if np.isnan(self.value):
            return "-"
        return f"{self.value:{digits}} ({self.low:{digits}} to {self.high:{digits}})"

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0


class Bootstrap:
    """One fixed set of resamples, so that every comparison made with it is paired."""

    def __init__(self, groups: Sequence[str]) -> None:
        names, self._group = np.unique(np.array(groups), return_inverse=True)
        draws = np.random.default_rng(0).multinomial(len(names), np.full(len(names), 1 / len(names)), RESAMPLES)
        self._weights = np.vstack([np.ones(len(names)), draws]).astype(np.float32)

    def estimate(self, statistic: Statistic) -> Estimate:
        return _summarise(self._values(statistic))

    def difference(self, first: Statistic, second: Statistic) -> Estimate:
        values = self._values(first) - self._values(second)
        resampled = values[1:][~np.isnan(values[1:])]
        tail = min((resampled <= 0).sum(), (resampled >= 0).sum())
        return _summarise(values, min(1.0, 2 * (tail + 1) / (len(resampled) + 1)))

    def _values(self, statistic: Statistic) -> Numbers:
        """The score itself, and then each resample's."""
        by_group = np.zeros((self._weights.shape[1], statistic.per_case.shape[1]), dtype=np.float32)
        np.add.at(by_group, self._group, statistic.per_case)
        with np.errstate(divide="ignore", invalid="ignore"):
            return statistic.combine((self._weights @ by_group).astype(float))


def _summarise(values: Numbers, p_value: float | None = None) -> Estimate:
    if np.isnan(values[0]):
        return Estimate(np.nan, np.nan, np.nan)
    low, high = np.nanpercentile(values[1:], (2.5, 97.5))
    return Estimate(float(values[0]), float(low), float(high), p_value)
