"""`--partial` on lists whose boundaries were removed, beside whole words and `morseg`.

uv run --all-extras --with morseg python -m benchmarks.stems

The network for boundaries is fitted anew without the scored list. The detector's shipped weights
have seen both lists, as whole words.
"""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import accumulate
from unittest.mock import patch

from morseg.algorithms import tokenizer
from morseg.utils.wrappers import WordlistWrapper

from lingpy_em import cognate_detect, read
from lingpy_em.data.analysis import Analysis
from lingpy_em.data.word import Word
from lingpy_em.detect.boundaries import guess_cuts
from testbed import data
from testbed.morphemes import f_by_segments, marked, unmarked
from testbed.tools import show
from training.boundaries import LISTS, examples_of, fit

#: No other list for training is of their families.
SCORED = "blumpanotacana", "tuled"
PEERS = "Morfessor", "LSVTokenizer", "PairEncoding"


def peer_cuts(make: Callable, words: Sequence[Word]) -> dict[int, list[int]]:
    """With its default settings, for one language at a time."""
    rows, cuts = defaultdict(list), {}
    for row, word in enumerate(words):
        if word.usable:
            rows[word.language].append(row)
    for own in rows.values():
        random.seed(0)
        # It would take the source's spelling in `a/b` for a part of the sound.
        forms = WordlistWrapper([[[x.rpartition("/")[2] for x in words[r].segments]] for r in own])
        (model := make()).train(forms)
        for row, found in zip(own, model.get_segmentations(), strict=True):
            cuts[row] = list(accumulate(map(len, found)))[:-1]
    return cuts


def score(words: Sequence[Word], experts: Analysis, partial: bool = True) -> float:
    lexicon = data.lexicon_of("list", [(word, "") for word in words])
    # The shipped network, which has seen the list, must add no cuts to these.
    with patch("lingpy_em.detect.units.guess_cuts", return_value={}):
        return f_by_segments(cognate_detect(lexicon, partial=partial).analysis, experts)


def main() -> None:
    examples, scores = {name: examples_of(name) for name in LISTS}, defaultdict(list)
    for name in SCORED:
        experts = read(data.folder("train") / f"{name}.tsv").judgements(partial=True)
        words = list(map(unmarked, experts.words))
        network = fit(x for other, x in examples.items() if other != name)
        ours = guess_cuts(words, range(len(words)), network)
        scores["the experts' boundaries"].append(score(experts.words, experts))
        scores["our guess"].append(score(marked(words, ours), experts))
        scores["whole words"].append(score(words, experts, partial=False))
        for peer in PEERS:
            cuts = peer_cuts(getattr(tokenizer, peer), words)
            scores[f"morseg: {peer}"].append(score(marked(words, cuts), experts))
    show("B-cubed F by segments", ["morphemes", *SCORED], ([k, *v] for k, v in scores.items()))


if __name__ == "__main__":
    main()
