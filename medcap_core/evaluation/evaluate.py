"""Running a model over a split, by the path that users run, and scoring every case."""

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Executor

from medcap_core.captioner import Captioner
from medcap_core.corpus.cases import Case, Corpus
from medcap_core.corpus.pictures import case_picture
from medcap_core.evaluation import baselines
from medcap_core.evaluation.caption_scores import score_caption
from medcap_core.evaluation.cider import Cider
from medcap_core.evaluation.references import describe_reference
from medcap_core.evaluation.results import CaseResult, Decoding, Evaluation, Training
from medcap_core.imaging.quality import measure_quality
from medcap_core.models.catalogue import checkpoint_digest
from medcap_core.progress import track
from medcap_core.result import Caption
from medcap_core.text.concepts import ConceptTable
from medcap_core.text.marking import absent_from
from medcap_core.text.stop_words import STOP_WORDS
from medcap_core.text.tokens import scoring_words

_COMMONEST_SHOWN = 20


def evaluate(captioner: Captioner, corpus: Corpus, split: str = "test", *, pool: Executor | None = None) -> Evaluation:
    cases = corpus.split(split)
    judge = _Judge(captioner, corpus, cases)
    results = pool.map(judge.case_result, cases) if pool else map(judge.case_result, cases)
    return Evaluation(
        model=captioner.name,
        checkpoint_digest=checkpoint_digest(captioner.name),
        corpus_digest=corpus.digest,
        split=split,
        names={concept.cui: concept.name for concept in judge.concepts},
        groups={concept.cui: concept.group for concept in judge.concepts},
        training=judge.training(),
        cases=list(track(results, f"Evaluating {captioner.name}", total=len(cases))),
    )


class _Judge:
    def __init__(self, captioner: Captioner, corpus: Corpus, cases: Sequence[Case]) -> None:
        self._captioner = captioner
        self.concepts = ConceptTable({c.cui: c for c in (*captioner.model.concepts, *corpus.concepts)}.values())
        self._train = [case for case in corpus.cases if case.split == "train"]
        self._captioned = {case.id: case for case in self._train if case.caption}
        captions = [case.caption for case in self._captioned.values()]
        self._counts = Counter(word for caption in captions for word in scoring_words(caption))
        self._cider = Cider(scoring_words(case.caption) for case in cases if case.caption)
        self._blind = (
            {"blind": baselines.fixed_caption(captions), "stems": baselines.commonest_words(captions)}
            if captions
            else {}
        )
        # The index of neighbours is of use only with the corpus that the model was trained on.
        self._has_neighbours = all(name in self._captioned for name in captioner.model.record.captioned_cases)

    def training(self) -> Training:
        captioned = list(self._captioned.values())
        content_words = (item for item in self._counts.most_common() if item[0].isalpha() and item[0] not in STOP_WORDS)
        return Training(
            history=self._captioner.model.record.history,
            concept_counts=Counter(cui for case in self._train for cui in sorted(case.cuis)),
            concepts_per_image=Counter(sorted(len(case.cuis) for case in captioned)),
            commonest_words=dict(list(content_words)[:_COMMONEST_SHOWN]),
            blind_cuis=baselines.fixed_concepts(captioned, self.concepts) if captioned else [],
        )

    def case_result(self, case: Case) -> CaseResult:
        picture = case_picture(case)
        evidence = self._captioner.look(picture)
        result = self._captioner.describe(evidence)
        texts = {name: caption.text for name, caption in result.captions.items()} | self._blind
        neighbour_cuis: list[str] = []
        if self._has_neighbours:
            neighbour = self._captioned[self._captioner.model.nearest(evidence.pooled, 1)[0][0]]
            texts["neighbour"], neighbour_cuis = neighbour.caption, sorted(neighbour.cuis)
        scored = texts if case.caption else {}
        return CaseResult(
            id=case.id,
            group=case.group,
            source=case.source,
            cuis=sorted(case.cuis),
            unlabelled=sorted(case.unlabelled),
            quality=measure_quality(picture),
            in_domain=result.in_domain,
            top={score.cui: score.probability for score in result.concepts},
            present=[score.cui for score in result.concepts if score.present],
            headline=result.caption or "",
            headline_cuis=sorted(self.concepts.mentions(result.caption or "")),
            decodings={name: self._decoding(caption, case) for name, caption in result.captions.items()},
            neighbour_cuis=neighbour_cuis,
            reference=describe_reference(case.caption, self._counts) if case.caption else None,
            scores={
                name: score_caption(text, case.caption, self._cider, self._counts) for name, text in scored.items()
            },
        )

    def _decoding(self, caption: Caption, case: Case) -> Decoding:
        return Decoding(
            text=caption.text,
            log_probability=caption.log_probability,
            wrong=absent_from(caption.text.split(), case.caption) if case.caption else [],
            modalities=sorted(
                cui for cui in self.concepts.mentions(caption.text) if self.concepts[cui].group == "modality"
            ),
        )
