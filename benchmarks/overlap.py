"""Whether the scores owe anything to the families that the training and the test lists share."""

from statistics import fmean

from testbed import data
from testbed.subsets import judged
from testbed.tools import show
from training.detector import STEPS, samples_of, score
from training.fitting import fit_shipped
from training.lists import Source, sources
from training.variants import Variant

SHARED = ("Sino-Tibetan", "Turkic")


def main() -> None:
    others = [source for source in sources() if source.family not in SHARED]
    parameters, rows = fit_shipped(samples_of(others), Variant()), []
    for title, lists in (("list2014", data.list2014()), ("suite", data.wordlists("suite"))):
        tests = (Source(name, "", judged(lexicon)) for name, lexicon in lists.items())
        rows.append([title, fmean(score(test, parameters, Variant())[STEPS[-1]] for test in tests)])
    show(f"Fitted without {' and '.join(SHARED)}", ["lists", "mean F"], rows, digits=4)
