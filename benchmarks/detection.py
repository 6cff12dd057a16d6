"""The default detector beside LexStat-Infomap and SCA: accuracy, calibration, hard cases, speed.

The first run takes about half an hour, nearly all of it LexStat's.
"""

from argparse import ArgumentParser
from statistics import fmean

from benchmarks import hard_cases, overlap, speed
from lingpy_em import bcubed, cognate_detect
from lingpy_em.data.analysis import DOUBTFUL_GUESS
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.detect.peers import PEERS
from testbed import data
from testbed.calibration import calibration_error, pair_outcomes, word_outcomes
from testbed.tools import means, peer_sets, show

HEADER = (
    "list", "ours", "LexStat", "SCA", "ours - LexStat", "LingPy's: ours", "LexStat", "SCA",
    "calibration error: pairs", "words",
)  # fmt: skip


def accuracy(title: str, lists: dict[str, Lexicon]) -> None:
    rows: list[list] = []
    words: list[tuple[float, bool]] = []
    for name, lexicon in lists.items():
        result = cognate_detect(lexicon)
        sets = [result.sets, *(peer_sets(peer, lexicon) for peer in PEERS)]
        scores = [bcubed(lexicon, found) for found in sets]
        all_words, lingpy = [s.all_words.f for s in scores], [s.lingpy.f for s in scores]
        placed = word_outcomes(result)
        words += zip(*placed, strict=True)
        errors = calibration_error(*pair_outcomes(result)), calibration_error(*placed)
        rows.append([name, *all_words, all_words[0] - all_words[1], *lingpy, *errors])
    mean = means(row[1:] for row in rows)
    show(f"B-cubed F over all words: {title}", HEADER, [*rows, ["mean", *mean]], digits=4)
    groups = {
        "doubted": [right for confidence, right in words if confidence < DOUBTFUL_GUESS],
        "not doubted": [right for confidence, right in words if confidence >= DOUBTFUL_GUESS],
    }
    shares = [[name, len(group) / len(words), fmean(group)] for name, group in groups.items()]
    show(f"Confidence: {title}", ["words", "share", "well placed"], shares)


def test_sets() -> None:
    accuracy("list2014", data.list2014())
    accuracy("suite", data.wordlists("suite"))


PARTS = {
    "accuracy": test_sets,
    "overlap": overlap.main,
    "hard": hard_cases.main,
    "speed": speed.main,
}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=list(PARTS))
    only = parser.parse_args().only
    for name in [only] if only else PARTS:
        PARTS[name]()


if __name__ == "__main__":
    main()
