"""The test of relatedness, loans, and what the test costs.

python -m benchmarks.relatedness [test] [power] [short] [loans] [sisters] [cost] [large] [trees]
"""

import sys
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, combinations
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.commands import whole_command
from benchmarks.hard_cases import UNRELATED, joined_pairs, one_of_each_family, plain_concept
from benchmarks.simulation import write_family
from benchmarks.trees import main as compare_trees
from lingpy_em import bcubed, cognate_detect, read, relate
from lingpy_em.data.analysis import PROBABLE_LOAN
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.sharing import Sharing
from lingpy_em.data.word import Word
from lingpy_em.detect.corpus import Corpus
from lingpy_em.detect.loans.donors import suspected_loans
from lingpy_em.detect.relatedness.connections import HIGHEST_P
from lingpy_em.detect.relatedness.grouping import Grouping, joined
from lingpy_em.support.workers import Workers
from testbed import data
from testbed.subsets import judged, pick, shuffled
from testbed.tools import MEAN, means, seconds, show

#: The training lists of one family, by their part of the world.
CONTINENTS = (
    "birchallchapacuran chaconnorthwestarawakan galuciotupi tuled",
    "davletshinaztecan mixtecansubgrouping pharaocoracholaztecan",
    "felekesemitic",
    "bodtkhobwa gaotb houchinese lairgyalrong leekoreanic savelyevturkic starostinhmongmien",
    "robinsonap",
)
CONCEPTS = 20, 30, 50, 75, 100
#: Of each list, in `short`.
SAMPLES = 20
#: The lists name no families. Joining languages whose experts' sets agree in this share of their
#: concepts gives the families of `lexibank-sources.tsv`, but for two languages of `utoaztecan`.
SISTERS_SHARE = 0.08


def _list_of(words: Iterable[Word]) -> Lexicon:
    return data.lexicon_of("some words", [(word, "") for word in words])


def test() -> None:
    rng, suite = np.random.default_rng(0), data.wordlists("suite")
    rows = {}
    for name, lexicon in suite.items():
        found = relate(lexicon)
        by_chance = relate(_list_of(word for word, _ in shuffled(judged(lexicon), rng))).pairs
        rows[name] = (
            len(found.groups[0]) / sum(map(len, found.groups)),
            fmean(x.related == "yes" for x in found.pairs),
            fmean(x.p < 0.05 for x in by_chance),
        )
    header = ["list", "in the largest group", "pairs connected", "shuffled: P < 0.05"]
    show("One family", header, ([k, *x] for k, x in {**rows, MEAN: means(rows.values())}.items()))

    train, words = data.wordlists("train"), []
    for continent, names in enumerate(CONTINENTS):
        for name in names.split():
            own = pick([(x, "") for x in train[name].words if x.usable], "language", 6, rng)
            words += [
                x._replace(
                    language=f"{continent} {name} {x.language}", concept=plain_concept(x.concept)
                )
                for x, _ in own
            ]
    pairs = relate(_list_of(x for x in words if x.concept)).pairs
    pairs = [x for x in pairs if x.language_a[0] != x.language_b[0] and x.concepts >= 30]
    shares = [fmean(x.p <= limit for x in pairs) for limit in (0.05, HIGHEST_P)]
    row = len(pairs), fmean(x.related == "yes" for x in pairs), *shares
    header = ["pairs", "called related", "P < 0.05", "related, if the two were the whole list"]
    show("Languages of different continents", header, [row], 4)

    found = relate(data.folder("cldf") / "kesslersignificance")
    print(f"\nKessler's list\n\n{found.summary()}")
    lowest = sorted(found.pairs, key=lambda x: x.p)[:12]
    show("Its lowest P", ["", "", "P", "related"], ([*x[:2], x.p, x.related] for x in lowest), 5)


def power() -> None:
    """Of pairs that are tested alone, by the share of their words that the experts call cognate."""
    rng, bands = np.random.default_rng(0), (0.1, 0.2, 0.4, 1.01)
    found: dict[tuple[int, int], list[bool]] = {}
    for lexicon in data.wordlists("suite").values():
        words = pick(judged(lexicon), "language", 20, rng)
        sets: dict[str, dict[str, set[str]]] = {}
        for word, gold in words:
            sets.setdefault(word.language, {}).setdefault(word.concept, set()).add(gold)
        share = {
            (a, b): fmean(bool(sets[a][x] & sets[b][x]) for x in sets[a].keys() & sets[b].keys())
            for a, b in combinations(sorted(sets), 2)
        }
        for size in CONCEPTS:
            for x in relate(_list_of(word for word, _ in pick(words, "concept", size, rng))).pairs:
                band = int(np.searchsorted(bands, share[x.language_a, x.language_b], "right"))
                found.setdefault((band, size), []).append(x.p <= HIGHEST_P)
    rows = (
        [f"under {min(top, 1):.0%}", *(fmean(found[band, size]) for size in CONCEPTS)]
        for band, top in enumerate(bands)
    )
    show("Related pairs that are shown so, by concepts", ["cognates", *map(str, CONCEPTS)], rows, 2)


def _as_one_family(lexicon: Lexicon) -> Lexicon:
    return replace(lexicon, families=dict.fromkeys(lexicon.languages.names, ""))


def short() -> None:
    """What the groups cost in short lists of one family, and what they save among strangers."""
    rng, losses, split = np.random.default_rng(0), [], []
    for lexicon in data.wordlists("suite").values():
        for _ in range(SAMPLES):
            words = pick(pick(judged(lexicon), "language", 6, rng), "concept", 40, rng)
            sample = data.lexicon_of("sample", words)
            ours, as_one = cognate_detect(sample), cognate_detect(_as_one_family(sample))
            best, found = (bcubed(sample, x.sets).all_words.f for x in (as_one, ours))
            losses.append(best - found)
            split.append(len(ours.groups) > 1)
    header = ["samples", "F lost against --one-family", "at worst", "with several trees"]
    row = len(losses), fmean(losses), max(losses), fmean(split)
    show("6 languages and 40 concepts", header, [row], 4)

    train = data.wordlists("train")
    families, shares = [judged(train[name]) for name in UNRELATED], []
    for _ in range(SAMPLES):
        sample = data.lexicon_of("sample", one_of_each_family(families, rng))
        ways = sample, _as_one_family(sample)
        shares.append([joined_pairs(sample, cognate_detect(x).sets) for x in ways])
    header = ["samples", "pairs joined", "with --one-family"]
    show("Eight unrelated languages", header, [[len(shares), *means(shares)]], 4)


def _donor_scores(
    lexicon: Lexicon, donor: str, truth: set[int], languages: set[str]
) -> list[float]:
    loans = cognate_detect(lexicon, donor=donor).analysis.suspected_loans or {}
    ours = {row for row, x in loans.items() if x.probability >= PROBABLE_LOAN}
    ours = {row for row in ours if lexicon.words[row].language in languages}
    right = len(ours & truth)
    return [
        len(truth),
        right / max(len(ours), 1),
        right / len(truth),
        2 * right / (len(ours) + len(truth)),
    ]


def loans() -> None:
    path = data.folder("loans/report") / "seabor.tsv"
    lexicon = read(path, exclude_column=["COGID", "BORID"])
    analysis, alone = cognate_detect(lexicon).analysis, len(lexicon.words)
    gold = zip(lexicon.words, read(path).table.cells("BORID"), strict=True)
    experts = [
        (x, key if key not in ("", "0") else f"{alone + n}") for n, (x, key) in enumerate(gold)
    ]
    scored = data.lexicon_of("seabor", experts)
    ours = {x.id: analysis.borrowing_ids(n)[0] or alone + n for n, x in enumerate(scored.words)}
    show("seabor: EM_BORID", ["precision", "recall", "B-cubed F"], [bcubed(scored, ours).all_words])

    path = data.folder("loans/report") / "sabor.tsv"
    donors, lexicon = read(path).table.cells("DONOR"), read(path, exclude_column=["LOAN", "DONOR"])
    others = set(lexicon.languages.names) - {"Spanish"}
    truth = {
        n for n, x in enumerate(donors) if "Spanish" in x and lexicon.words[n].language in others
    }
    rows = [["sabor, Spanish", *_donor_scores(lexicon, "Spanish", truth, others)]]
    unknown = replace(lexicon, families={})
    rows.append(["the same without families", *_donor_scores(unknown, "Spanish", truth, others)])

    # Kessler marks a loan, but not its donor. Those that share a set with French count as French.
    marked = read(data.folder("list2014") / "KSL.csv")
    sets = marked.judgements().labels()
    french = {(x.concept, sets[n]) for n, x in enumerate(marked.words) if x.language == "French"}
    english = {n for n in marked.loans() if marked.words[n].language == "English"}
    truth = {n for n in english if (marked.words[n].concept, sets[n]) in french}
    rows.append(
        [
            "KSL, English from French",
            *_donor_scores(_list_of(marked.words), "French", truth, {"English"}),
        ]
    )
    show("Loans from a donor", ["list", "loans", "precision", "recall", "F1"], rows)


def sisters() -> None:
    """Each language is the donor in turn, and the families are not given."""
    rows, counts = [], []
    for name, lexicon in data.wordlists("train").items():
        if not (marked := lexicon.loans()):
            continue
        names, analysis = lexicon.languages.names, cognate_detect(lexicon).analysis
        shares = Sharing.of(lexicon.judgements(lexicon.partial), names).shares
        families = joined(len(names), np.argwhere(shares > SISTERS_SHARE).tolist())
        family = {names[x]: n for n, members in enumerate(families) for x in members}
        of_sisters, of_others = list[list[bool]](), list[list[bool]]()
        for donor in names:
            loans = suspected_loans(analysis, [donor], {}, (), Workers()).loans
            called: dict[str, list[bool]] = {}
            for row in loans.keys() - marked.keys():
                language = lexicon.words[row].language
                called.setdefault(language, []).append(loans[row].probability >= PROBABLE_LOAN)
            for language, own in called.items():
                (of_sisters if family[language] == family[donor] else of_others).append(own)
        counts.append((of_sisters, of_others))
        rows.append([name, *_shares_called(of_sisters, of_others)])
    pooled = ([pair for own in side for pair in own] for side in zip(*counts, strict=True))
    header = ["list", "from a sister", "in the worst pair", "from any language of the list"]
    show("Unmarked words called loans", header, [*rows, ["all", *_shares_called(*pooled)]], 4)


def _shares_called(of_sisters: list[list[bool]], of_others: list[list[bool]]) -> list[float]:
    """:param of_sisters: For each donor and language, whether each word is called a loan."""
    return [
        fmean(chain(*of_sisters)),
        max(map(fmean, of_sisters)),
        fmean(chain(*of_sisters, *of_others)),
    ]


def _cost(name: str, source: Path, runs: int) -> None:
    """The test's own time is measured apart, since it is less than the noise in the whole."""
    lexicon = read(source)
    analysis, corpus = lexicon.ours(), Corpus(lexicon.words)
    groups = Grouping(analysis, {}, Workers(), corpus).strangers
    own = seconds(lambda: Grouping(analysis, {}, Workers(), corpus).strangers, runs)
    with TemporaryDirectory() as folder:
        whole = np.median([whole_command(source, Path(folder, "x.tsv"))[0] for _ in range(runs)])
    header = ["list", "groups", "seconds of the test", "of lingpy-em detect", "more time"]
    show("The test's cost", header, [[name, len(groups.apart), own, whole, own / (whole - own)]])


def cost() -> None:
    _cost("Indo-European", data.folder("suite") / "indoeuropean.tsv", 5)
    with TemporaryDirectory() as folder:
        words = shuffled(
            judged(read(data.folder("suite") / "indoeuropean.tsv")), np.random.default_rng(0)
        )
        rows = (f"{x.language}\t{x.concept}\t{' '.join(x.segments)}\n" for x, _ in words)
        (path := Path(folder, "shuffled.tsv")).write_text(
            "DOCULECT\tCONCEPT\tTOKENS\n" + "".join(rows), "utf-8"
        )
        _cost("the same, shuffled, so that every pair is tested", path, 5)


def large() -> None:
    with TemporaryDirectory() as folder:
        write_family(path := Path(folder, "large.tsv"), 1000)
        _cost("1,000 simulated languages", path, 1)


def trees() -> None:
    compare_trees()


def main() -> None:
    for part in test, power, short, loans, sisters, cost, large, trees:
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()


if __name__ == "__main__":
    main()
