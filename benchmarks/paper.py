"""The experiments of MacSween & Caines (2020), beside their published figures."""

from collections import defaultdict
from itertools import combinations, product
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

from lingpy_em import CategoryWeights, Weight, bcubed, cognate_detect, export, read
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.word import WordId
from lingpy_em.detect.peers import run_peer
from lingpy_em.formats.exports.weights import read_weights
from testbed import data
from testbed.subsets import judged
from testbed.tools import means, peer_sets, seconds, show

TABLE_2 = {
    "fixed": (0.83, 0.96, 0.94, 0.95, 0.93, 0.90, 0.88, 0.90, 0.77, 0.80),
    "dynamic": (0.83, 0.96, 0.94, 0.96, 0.93, 0.90, 0.89, 0.93, 0.81, 0.83),
    "LexStat": (0.83, 0.94, 0.92, 0.94, 0.93, 0.94, 0.89, 0.94, 0.81, 0.81),
}
TABLE_3 = {
    "LexStat": (0.00, 1.00, 0.75),
    "original": (0.13, 0.96, 0.75),
    "lowered identical": (0.29, 0.83, 0.69),
    "increased reflex": (0.54, 0.83, 0.75),
}
# Section 5.6: *d gives Greek ð and Armenian t; *dw gives Greek ð and Armenian ɛɾk.
REFLEXES = [
    Weight(greek, armenian, 8500, "Greek", "Armenian")
    for greek, armenian in (("ð", "t"), ("ð", "ɾ"), ("-", "ɛ"), ("-", "k"))
]
# Table 3's caption gives only the iterations. The rest is in bin/arm_gre.ml of its repository.
AUTHORS_SCRIPT = {"iterations": 3, "baseline": 0.5, "one_feature": 500, "alpha": "uniform"}


def table_2(lists: dict[str, Lexicon]) -> None:
    rows: list[list] = []

    def add(label: str, sets: list[dict[WordId, int]]) -> None:
        scores = [bcubed(*result) for result in zip(lists.values(), sets, strict=True)]
        for variant, name in enumerate(("all words", "LingPy's")):
            values = [score[variant].f for score in scores]
            rows.append([label, name, *values, fmean(values)])

    for method, published in TABLE_2.items():
        rows.append([f"{method}, published", "LingPy's", *published, fmean(published)])
        if method == "LexStat":
            add("LexStat, run here", [peer_sets("lexstat", words) for words in lists.values()])
            continue
        for alpha in ("frequency", "uniform"):
            runs = (cognate_detect(w, "paper", prior=method, alpha=alpha) for w in lists.values())
            add(f"{method}, ours, {alpha} α", [run.sets for run in runs])
    show("Table 2: B-cubed F", ["method", "B-cubed", *lists, "mean"], rows)


def figure_3(lists: dict[str, Lexicon], iterations: int = 8) -> None:
    rows = []
    for name, lexicon in lists.items():
        history = cognate_detect(lexicon, "paper", iterations=iterations).history
        scores = [bcubed(lexicon, state.sets).all_words for state in history]
        rows += [[name, measure, *(s[i] for s in scores)] for i, measure in enumerate("PRF")]
    header = ["list", "score", *map(str, range(1, iterations + 1))]
    show("Figure 3: all-words B-cubed by iteration, dynamic prior", header, rows)


def correspondences(pie: Lexicon) -> None:
    history = cognate_detect(pie, "paper", iterations=5).history
    rows = []
    for state in (history[0], history[4]):
        top = state.correspondences("English", "German")[:15]
        rows.append([state.number, ", ".join(f"{c.sound_a}:{c.sound_b}" for c in top)])
    show("Section 5.5: English and German in PIE", ["iteration", "the top 15"], rows)


def pair_accuracies(lexicon: Lexicon, sets: dict[WordId, int]) -> tuple[float, float, float]:
    """The share of pairs judged rightly: of cognates, of the others, and of all."""
    right: dict[bool, list[bool]] = {True: [], False: []}
    judged = zip(lexicon.words, lexicon.judgements().labels(), strict=True)
    for (a, gold_a), (b, gold_b) in combinations(judged, 2):
        if a.concept == b.concept and a.language != b.language:
            right[gold_a == gold_b].append((sets[a.id] == sets[b.id]) == (gold_a == gold_b))
    return fmean(right[True]), fmean(right[False]), fmean(right[True] + right[False])


def armenian_greek(
    lexicon: Lexicon, one_feature: float = 5000, **settings: Any
) -> dict[str, dict[WordId, int]]:
    """The sets under each weighting of section 5.6."""
    original = CategoryWeights(one_feature=one_feature)
    lowered = original._replace(identical=8500)
    weightings: dict[str, dict[str, Any]] = {
        "original": {"category_weights": original},
        "lowered identical": {"category_weights": lowered},
        "increased reflex": {"category_weights": lowered, "weights": REFLEXES},
    }
    return {
        name: cognate_detect(lexicon, "paper", **weighting, **settings).sets
        for name, weighting in weightings.items()
    }


def table_3(lexicon: Lexicon) -> None:
    header = ["weights", "cognate", "other", "all", "published: cognate", "other", "all"]
    variants: dict[str, dict[str, Any]] = {
        "the settings of the authors' script": AUTHORS_SCRIPT,
        "the defaults, but 3 iterations": {"iterations": 3},
        "the defaults": {},
        "the defaults, but a baseline of 0.5": {"baseline": 0.5},
    }
    for note, settings in variants.items():
        runs = {"LexStat": peer_sets("lexstat", lexicon), **armenian_greek(lexicon, **settings)}
        rows = [[name, *pair_accuracies(lexicon, runs[name]), *TABLE_3[name]] for name in runs]
        show(f"Table 3: accuracy on Armenian and Greek, with {note}", header, rows, digits=2)


def right_weights(name: str, lexicon: Lexicon) -> None:
    """Two languages and a quarter of the concepts. The true sets of the rest give the weights."""
    words, found = judged(lexicon), defaultdict(list)
    concepts = sorted({word.concept for word, _ in words})
    with TemporaryDirectory() as folder:
        path, table = Path(folder, "part.tsv"), Path(folder, "weights.tsv")
        for pair in list(combinations(sorted({word.language for word, _ in words}), 2))[::4]:
            own = [x for x in words if x[0].language in pair]
            known, small = (
                read(
                    data.write_wordlist(path, [x for x in own if x[0].concept in part]),
                    one_family=True,
                )
                for part in (set(concepts) - set(concepts[::4]), concepts[::4])
            )
            export(known, "correspondences", output=table, force=True)
            has = {(word.language, sound) for word in small.words for sound in word.sounds}
            right = [
                x
                for x in read_weights(table)
                if {(x.language_a, x.sound_a), (x.language_b, x.sound_b)} <= has
            ]
            for model, weights in product(("paper", "default"), (None, right)):
                sets = cognate_detect(small, model, weights=weights).sets
                found[model, bool(weights)].append(pair_accuracies(small, sets))
    show(
        f"Accuracy on small parts of {name}, with the true correspondences of its other concepts",
        ["model", "weights", "lists", "cognate", "other", "all"],
        ([*key, len(rows), *means(rows)] for key, rows in found.items()),
    )


def speed(iel: Lexicon) -> None:
    ours = seconds(lambda: cognate_detect(iel, "paper").sets, runs=5)
    lexstat = seconds(lambda: run_peer("lexstat", iel))
    show("Seconds on IEL", ["ours", "LexStat", "ratio"], [[ours, lexstat, lexstat / ours]], 2)


def main() -> None:
    lists = data.list2014()
    table_2(lists)
    figure_3(lists)
    correspondences(lists["PIE"])
    table_3(read(data.folder("list2014") / "ARM_GRE.csv"))
    for name in "PIE", "IEL":
        right_weights(name, lists[name])
    speed(lists["IEL"])


if __name__ == "__main__":
    main()
