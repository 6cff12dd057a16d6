"""Data and small tools that several test files use."""

import gc
import io
import random
import re
import shutil
import subprocess
import sys
from contextlib import chdir, redirect_stdout
from pathlib import Path
from sysconfig import get_path

from cldfbench_commands.em.shared.main import main
from lingpy_em import split
from lingpy_em.data.word import Word
from testbed.data import lexicon_of

ROOT = Path(__file__).parents[1]
EXAMPLE = ROOT / "examples" / "european.tsv"

SMALL = """ID\tDOCULECT\tCONCEPT\tIPA\tCOGID
1\tEnglish\thand\thænd\t1
2\tGerman\thand\thant\t1
3\tItalian\thand\tmano\t2
4\tEnglish\tfish\tfɪʃ\t3
5\tGerman\tfish\tfɪʃ\t3
6\tItalian\tfish\tpeʃːe\t3
"""

#: The sound laws of a made-up family. No universal table would guess Gamma's k > r.
LAWS = {
    "Alpha": {},
    "Beta": {"p": "f", "t": "θ", "k": "x"},
    "Gamma": {"k": "r", "a": "o"},
    "Delta": {"s": "h", "u": "y", "t": "d"},
}


def family(concepts=120, replaced=0.3, syllables=3, seed=1):
    """A family with regular sound laws, in which some words were replaced by unrelated ones."""
    rng = random.Random(seed)

    def root():
        return [rng.choice(sounds) for sounds in ("ptkmnslbg", "aeiou") * syllables]

    words = []
    for concept in range(concepts):
        inherited = root()
        for language, laws in LAWS.items():
            lost = rng.random() < replaced
            segments = tuple(laws.get(s, s) for s in (root() if lost else inherited))
            words.append((Word(0, language, f"c{concept}", segments), language if lost else "old"))
    return lexicon_of("family", words)


def table_of(lexicon):
    """Its words as rows that the fixture `save` can write."""
    sets = lexicon.judgements(False).memberships
    return [
        {"DOCULECT": w.language, "CONCEPT": w.concept, "TOKENS": " ".join(w.segments)}
        | {"COGID": found[0].set_id}
        for w, found in zip(lexicon.words, sets, strict=True)
    ]


def descendants(changes, concepts=150, seed=0):
    """Rows of the same CVCV roots in each language, after its changes, which are substitutions."""
    rng, rows = random.Random(seed), []
    roots = [" ".join(map(rng.choice, ("ptkmnsl", "aeiou") * 2)) for _ in range(concepts)]
    for language, own in changes.items():
        for n, form in enumerate(roots):
            for old, new in own:
                form = re.sub(old, new, form).strip()
            rows.append({"DOCULECT": language, "CONCEPT": f"c{n}", "TOKENS": form, "COGID": n + 1})
    return rows


def regular_split(concepts=150, **options):
    """Training, test and solution tables of a family in which no word breaks a law."""
    lexicon = family(concepts, replaced=0, syllables=2)
    return split(lexicon, 0.1, **options).by_proportion[0.1]


def rows_of(path):
    lines = path.read_text(encoding="utf-8-sig").splitlines()
    header, *rows = (line.split("\t") for line in lines if not line.startswith(("#", "@")))
    return [dict(zip(header, row, strict=True)) for row in rows]


def shuffled_text(text):
    """The same table, with its rows in another order."""
    header, *rows = (line for line in text.splitlines() if not line.startswith("#"))
    random.Random(0).shuffle(rows)
    return "\n".join([header, *rows])


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def program(name):
    return sys.executable if name == "python" else shutil.which(name, path=get_path("scripts"))


def run(name, *args, **options):
    command = [program(name), *map(str, args)]
    return subprocess.run(
        command, capture_output=True, encoding="utf-8", stdin=subprocess.DEVNULL, **options
    )


def run_here(name, *args, cwd="."):
    """Run `lingpy-em` as `run` does, but in this process, which saves a second."""
    assert name == "lingpy-em"
    out, thresholds = io.StringIO(), gc.get_threshold()
    try:
        with chdir(cwd), redirect_stdout(out):
            code = main(list(map(str, args)))
    except SystemExit as end:
        code = end.code
    finally:
        gc.set_threshold(*thresholds)
    return subprocess.CompletedProcess(args, code, out.getvalue(), "see the captured stderr")
