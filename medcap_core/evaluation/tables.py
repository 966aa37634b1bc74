"""The paper's Tables 3, 4 and 5 for one evaluation, with intervals."""

from functools import cached_property

import pandas as pd

from medcap_core.evaluation import metrics
from medcap_core.evaluation.bootstrap import Bootstrap, Estimate, Statistic
from medcap_core.evaluation.results import BASELINES, Evaluation
from medcap_core.result import DECODINGS


class Scoreboard:
    def __init__(self, evaluation: Evaluation) -> None:
        self.evaluation = evaluation
        self.bootstrap = Bootstrap([case.group for case in evaluation.cases])

    @cached_property
    def model_statistics(self) -> dict[str, Statistic]:
        """Those that do not depend on the decoding."""
        return metrics.concept_statistics(self.evaluation) | metrics.headline_statistics(self.evaluation)

    @cached_property
    def caption_statistics(self) -> dict[str, dict[str, Statistic]]:
        """By decoding or baseline."""
        scored = {system for case in self.evaluation.cases for system in case.scores}
        return {s: metrics.caption_statistics(self.evaluation, s) for s in (*DECODINGS, *BASELINES) if s in scored}

    @cached_property
    def model_scores(self) -> dict[str, Estimate]:
        return self._estimates(self.model_statistics)

    @cached_property
    def baseline_concept_f1(self) -> dict[str, Estimate]:
        return self._estimates(metrics.baseline_concept_f1(self.evaluation))

    @cached_property
    def caption_scores(self) -> dict[str, dict[str, Estimate]]:
        return {system: self._estimates(statistics) for system, statistics in self.caption_statistics.items()}

    @cached_property
    def per_concept(self) -> pd.DataFrame:
        """Precision and recall by CUI, with the counts behind them. Missing where nothing was counted."""
        evaluation = self.evaluation
        events = [
            (cui, cui in case.cuis, cui in case.present, cui in case.cuis and cui in case.present)
            for case in evaluation.cases
            for cui in metrics.judged({*case.cuis, *case.present}, case, evaluation)
        ]
        counts = pd.DataFrame(events, columns=["cui", "true", "called", "right"]).groupby("cui").sum().astype(int)
        table = counts.reindex(list(evaluation.names), fill_value=0)
        return table.assign(
            name=pd.Series(evaluation.names),
            group=pd.Series(evaluation.groups),
            training=[evaluation.training.concept_counts.get(cui, 0) for cui in table.index],
            precision=table["right"] / table["called"],
            recall=table["right"] / table["true"],
        )

    @cached_property
    def calibration(self) -> pd.DataFrame:
        sums = pd.DataFrame(metrics.calibration_bins(self.evaluation).sum(0), columns=["claimed", "observed", "count"])
        return sums.assign(claimed=sums["claimed"] / sums["count"], observed=sums["observed"] / sums["count"]).dropna()

    def summary(self, decoding: str = "beam5") -> dict[str, float]:
        """Point values, with one decoding's caption scores."""
        values = {name: e.value for name, e in (self.model_scores | self.caption_scores.get(decoding, {})).items()}
        values["unique_captions"] = metrics.distinct_share(self.evaluation, decoding)
        return {name: round(value, 4) for name, value in values.items() if pd.notna(value)}

    def is_paired_with(self, other: "Scoreboard") -> bool:
        return [case.id for case in self.evaluation.cases] == [case.id for case in other.evaluation.cases]

    def _estimates(self, statistics: dict[str, Statistic]) -> dict[str, Estimate]:
        return {name: self.bootstrap.estimate(statistic) for name, statistic in statistics.items()}
