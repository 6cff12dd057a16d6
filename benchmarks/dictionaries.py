"""Cognates across meanings: accuracy on dictionaries and on wordlists, time and memory."""

from argparse import ArgumentParser
from collections import defaultdict
from itertools import product
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.commands import whole_command
from benchmarks.simulation import write_dictionaries
from lingpy_em import Detection, cognate_detect
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.detect.bcubed import bcubed
from testbed import data
from testbed.calibration import calibration_error, well_placed
from testbed.dictionaries import among_first, pair_scores, shared_words
from testbed.subsets import Judged, judged
from testbed.tools import MEAN, means, show

#: The first run only compiles the kernels.
ENTRIES = 100, 1250, 2500, 5000


def across(source: Lexicon | Path) -> Detection:
    return cognate_detect(source, across_meanings=True)


def accuracy(lexicon: Lexicon) -> list[float]:
    result = across(lexicon)
    links, labels = result.fitted.links, lexicon.judgements().labels()
    assert links
    words, languages = links.units.corpus.words, links.units.corpus.language_of
    gold = np.unique([labels[row] for row in links.units.rows], return_inverse=True)[1]
    ours = np.unique([result.sets[word.id] for word in words], return_inverse=True)[1]
    confidences = [result.confidence[word.id] or 0.0 for word in words]
    return [
        *pair_scores(ours.tolist(), gold.tolist(), languages.tolist()),
        among_first(links.matrix, gold, languages),
        calibration_error(confidences, well_placed(ours, gold)),
    ]


def largest(lexicon: Lexicon) -> list[Judged]:
    """Give the words of the two languages that have the most."""
    words = defaultdict(list)
    for word, gold in judged(lexicon):
        words[word.language].append((word, gold))
    return sorted(words.values(), key=len)[-2:]


def unrelated(one: Lexicon, other: Lexicon) -> list[float]:
    shares = []
    for a, b in product(largest(one), largest(other)):
        result = across(data.lexicon_of("unrelated", a + b))
        languages = [word.language for word in result.lexicon.words]
        shares.append(shared_words(list(result.sets.values()), languages))
    return [fmean(shares), max(shares)]


def within_concepts(lexicon: Lexicon) -> list[float]:
    results = cognate_detect(lexicon), across(lexicon)
    before, after = (bcubed(lexicon, x.sets).all_words.f for x in results)
    return [before, after, after - before]


def etymologies(path: Path) -> list[list]:
    """For the words that the column NOTE joins: their sets' words, and the first's candidates."""
    result, groups, table = across(path), defaultdict(list), []
    words = result.lexicon.words
    for word, note in zip(words, result.lexicon.table.cells("NOTE"), strict=True):
        groups[note].append(word)
    for own in (own for note, own in groups.items() if note):
        sets = {result.sets[word.id] for word in own}
        mates = " ".join(x.spelling for x in words if result.sets[x.id] in sets)
        offered = " ".join(x.candidate.spelling for x in result.candidates(own[0].id))
        table.append([own[0].concept, len(sets), mates, offered])
    return table


def on_dictionaries(is_tuning: bool) -> None:
    lists = data.wordlists("dictionaries/tune" if is_tuning else "dictionaries/report")
    header = ["dictionaries", "precision", "recall", "F", "in five", "calibration error"]
    show("Pairs of words", header, [[name, *accuracy(x)] for name, x in lists.items()])
    (one, first), *_, (other, last) = lists.items()
    rows = [[f"{one} with {other}", *unrelated(first, last)]]
    show("Words in a shared set", ["unrelated", "mean", "highest"], rows)


def on_wordlists(is_tuning: bool) -> None:
    lists = data.wordlists("train" if is_tuning else "suite")
    scores = {k: within_concepts(x) for k, x in lists.items() if x.given.sets[False]}
    rows = [*([name, *row] for name, row in scores.items()), [MEAN, *means(scores.values())]]
    show("B-cubed F within concepts", ["list", "without", "with", "gain"], rows, digits=4)
    path = data.DATA.parent / "cases" / "dictionaries" / "free-glosses.tsv"
    show("Etymologies", ["gloss", "sets", "their words", "offered"], etymologies(path))


def on_time(_: bool) -> None:
    rows = []
    with TemporaryDirectory() as folder:
        source, output = Path(folder, "words.tsv"), Path(folder, "sets.tsv")
        for entries in ENTRIES:
            write_dictionaries(source, 10, entries)
            taken = whole_command(source, output, words=("detect", "--across-meanings"))
            rows.append([entries, 45 * entries**2 / 1e6, *taken])
    header = ["entries in each", "million pairs", "seconds", "GB"]
    show("The whole command on 10 simulated dictionaries", header, rows[1:], 2)


PARTS = {"dictionaries": on_dictionaries, "wordlists": on_wordlists, "time": on_time}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=list(PARTS))
    parser.add_argument("--tune", action="store_true", help="Use only the data for tuning.")
    args = parser.parse_args()
    for name in [args.only] if args.only else PARTS:
        PARTS[name](args.tune)


if __name__ == "__main__":
    main()
