"""Images for the captions that have none, borrowed from training cases that are described alike.

With true concepts alone, those captions teach the LSTM to expect a classifier that never misses a finding.
"""

from dataclasses import replace

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from medcap_core.training.decoder import Examples

_LENDERS = 8
_CONCEPT_WEIGHT = 2


def with_borrowed_images(examples: Examples, probabilities: Tensor, *, seed: int) -> Examples:
    """`examples` hold true concepts, and the result the [view, image, concept] `probabilities` of its images.

    Each view draws its own lender from a caption's nearest few, so that no image gets tied to a stranger's words.
    """
    rows, vectors = examples.image_rows[0], _vectors(examples)
    own = rows >= 0
    lenders, generator = vectors[own.numpy()].T.tocsr(), torch.Generator().manual_seed(seed)
    borrowed = rows.repeat(len(probabilities), 1)
    for batch in torch.where(~own)[0].split(256):
        nearest = torch.from_numpy((vectors[batch.numpy()] @ lenders).toarray()).topk(min(_LENDERS, lenders.shape[1]))
        draws = torch.randint(nearest.indices.shape[1], (len(batch), len(probabilities)), generator=generator)
        borrowed[:, batch] = rows[own][nearest.indices.gather(1, draws)].T
    views = torch.arange(len(probabilities)).unsqueeze(1)
    return replace(examples, image_rows=borrowed, concepts=probabilities[views, borrowed])


def _vectors(examples: Examples) -> sparse.csr_array:
    """Each example's words and concepts at unit length, the rarer ones counting for more."""
    said = [words.unique() for words in examples.words]
    columns, starts = torch.cat(said).numpy(), np.cumsum([0, *map(len, said)])
    words = sparse.csr_array((np.ones(len(columns)), columns, starts))
    terms = sparse.hstack([words, _CONCEPT_WEIGHT * sparse.csr_array(examples.concepts[0].numpy())], format="csr")
    weighted = terms * np.sqrt(np.log1p(len(said) / (1 + (terms > 0).sum(0))))
    return (weighted / np.sqrt((weighted * weighted).sum(1))[:, None]).tocsr()
