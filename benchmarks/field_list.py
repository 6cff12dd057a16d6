"""The lists of `fill`: what their first rows are worth, and how long a user waits for them.

`benchmarks.reflexes` prints these figures.
"""

import csv
import random
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from statistics import fmean

from benchmarks.commands import ROOT, whole_command
from benchmarks.simulation import write_family
from lingpy_em import check
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.phonetics.form import composed, spoken
from lingpy_em.reflex.default.segments import BOUNDARY, KIND, traits_of
from testbed import data
from testbed.subsets import Judged, judged
from testbed.tools import MEAN, means, show

HIDDEN, ROWS, LANGUAGES = 0.1, 20, 3
PLANTED, TOP = 0.01, 0.05
#: Errors are planted anew until a list has had this many.
ERRORS = 100
#: The languages and concepts of the simulated lists.
SIZES = (20, 200), (100, 200), (20, 2_000)


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def shares_heard(lexicon: Lexicon, codes: Iterable[Path], folder: Path) -> list[float]:
    """For each version of the code: how many of a language's first rows are its hidden words."""
    rng, words, hidden = random.Random(0), judged(lexicon), set()
    languages = rng.sample(sorted({word.language for word, _ in words}), LANGUAGES)
    for language in languages:
        own = [word for word, _ in words if word.language == language]
        hidden |= set(rng.sample(own, round(HIDDEN * len(own))))
    source = data.write_wordlist(folder / "hidden.tsv", [x for x in words if x[0] not in hidden])
    output = folder / "list.tsv"
    heard = {(w.language, w.concept, "".join(composed(spoken(w.segments)))) for w in hidden}
    shares = []
    for code in codes:
        output.unlink(missing_ok=True)
        whole_command(source, output, code, words=["fill", *(f"--language={x}" for x in languages)])
        found: dict[str, list[bool]] = defaultdict(list)
        for row in _rows(output):
            name, form = row["LANGUAGE"], "".join(composed([row["PREDICTED"][1:]]))
            found[name].append(any((name, x, form) in heard for x in row["CONCEPT"].split("; ")))
        shares.append(fmean(sum(found[name][:ROWS]) / ROWS for name in languages))
    return shares


def show_heard(lists: Mapping[str, Lexicon], earlier: Path, folder: Path) -> None:
    rows = {name: shares_heard(x, (earlier, ROOT), folder) for name, x in lists.items()}
    show(
        f"With {HIDDEN:.0%} of a language's words hidden: their share of its first {ROWS} rows",
        ["list", "then", "now"],
        ([name, *x] for name, x in {**rows, MEAN: means(rows.values())}.items()),
    )


def _kind(segment: str) -> int:
    return traits_of([(segment,)], 0)[0, KIND]


def planted_errors(judged_words: Judged, seed: int) -> list[bool]:
    """Change one sound in some words that have cognates, to another of its kind in that language.

    :return: For each that was changed, whether it is at the top of `check`'s list.
    """
    words, rng = [word for word, _ in judged_words], random.Random(seed)
    inventories, languages = defaultdict(set), defaultdict(set)
    for word, label in judged_words:
        languages[word.concept, label].add(word.language)
        for segment in word.segments:
            inventories[word.language, _kind(segment)].add(segment)
    shared = [
        i for i, (w, label) in enumerate(judged_words) if len(languages[w.concept, label]) > 1
    ]
    planted: set[tuple] = set()
    for i in rng.sample(shared, len(shared)):
        segments = list(words[i].segments)
        at = rng.randrange(len(segments))
        kind = _kind(segments[at])
        others = sorted(inventories[words[i].language, kind] - {segments[at]})
        if others and kind != BOUNDARY and len(planted) < PLANTED * len(shared):
            segments[at] = rng.choice(others)
            words[i] = words[i]._replace(segments=tuple(segments))
            planted.add(words[i][1:4])
    changed = [(word, label) for word, (_, label) in zip(words, judged_words, strict=True)]
    rows = check(data.lexicon_of("planted", changed)).rows
    top = {row.member.word[1:4] for row in rows[: round(TOP * len(rows))]}
    return [word in top for word in planted]


def show_planted(kind: str, lists: Mapping[str, Judged]) -> None:
    found = {}
    for name, words in lists.items():
        outcomes: list[bool] = []
        while len(outcomes) < ERRORS:
            outcomes += planted_errors(words, seed=len(outcomes))
        found[name] = len(outcomes), fmean(outcomes)
    show(
        f"Errors planted in {PLANTED:.0%} of {kind}: the share in the top {TOP:.0%} of --check",
        ["list", "errors", "found"],
        ([name, *x] for name, x in {**found, MEAN: means(found.values())}.items()),
    )


def show_times(earlier: Path, folder: Path) -> None:
    source, rows = data.folder("suite").resolve() / "indoeuropean.tsv", []
    for words in ["fill"], ["fill", "--check"]:
        found = []
        for number, code in enumerate((earlier, ROOT)):
            output = folder / f"{number}.tsv"
            whole_command(data.EXAMPLE, output, code, words=words)  # compiles the kernels
            found.append(whole_command(source, output, code, words=words))
        (then, old_memory), (now, memory) = found
        rows.append([" ".join(words), then, now, then / now, old_memory, memory])
    header = ["command", "seconds then", "now", "ratio", "GB then", "now"]
    show("The whole command on Indo-European", header, rows, digits=2)


def show_growth(folder: Path) -> None:
    source, output, rows = folder / "family.tsv", folder / "growth.tsv", []
    for languages, concepts in SIZES:
        write_family(source, languages, concepts)
        header, *lines = source.read_text("utf-8").splitlines(keepends=True)
        kept = random.Random(0).sample(lines, round((1 - HIDDEN) * len(lines)))
        source.write_text(header + "".join(kept), "utf-8")
        for words in ["fill"], ["fill", "--check"]:
            seconds, memory = whole_command(source, output, words=words)
            size = len(_rows(output))
            row = [languages, concepts, size, seconds, 1000 * seconds / size, memory]
            rows.append([" ".join(words), *row])
    header_cells = ["command", "languages", "concepts", "rows", "seconds", "ms a row", "GB"]
    show(f"Simulated lists that lack {HIDDEN:.0%} of their words", header_cells, rows, digits=2)
