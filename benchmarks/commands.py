"""How long a user waits for a detection and a report, beside an earlier commit of this repository.

python -m benchmarks.commands d42e059
"""

import os
import subprocess
import sys
import time
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from shutil import unpack_archive
from tempfile import TemporaryDirectory, mkdtemp

import numpy as np

from benchmarks.simulation import write_family
from testbed import data
from testbed.tools import show

ROOT = Path(__file__).parents[1]
# A child's peak memory begins at its parent's, so a small process stands between.
_MEASURED = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)
_OUR_PROGRAM = "from cldfbench_commands.em.shared.main import main; raise SystemExit(main())"
#: From the words in memory to their sets and confidences. The first run only loads the kernels.
_CORE = (
    "import sys, timeit, statistics, lingpy_em; words = lingpy_em.read(sys.argv[1]); "
    "run = lambda: lingpy_em.cognate_detect(words).sets; "
    "print(statistics.median(timeit.repeat(run, 'gc.enable()', repeat=8, number=1)[1:]))"
)


def _variables(code: Path, caches: Mapping[str, str]) -> dict[str, str]:
    variables = {**os.environ, **caches, "PYTHONPATH": str(code)}
    variables.pop("PYTHONDONTWRITEBYTECODE", None)  # users have their bytecode
    return variables


def core(source: Path, _: Path, code: Path, caches: Mapping[str, str]) -> tuple[float, float]:
    command = [sys.executable, "-c", _CORE, str(source)]
    return float(subprocess.check_output(command, cwd=code, env=_variables(code, caches))), np.nan


def whole_report(
    source: Path, output: Path, code: Path, caches: Mapping[str, str]
) -> tuple[float, float]:
    return whole_command(source, output.with_suffix(".html"), code, caches, ["report"])


def whole_command(
    source: Path,
    output: Path,
    code: Path = ROOT,
    caches: Mapping[str, str] = {},
    words: Sequence[str] = ("detect",),
) -> tuple[float, float]:
    """The seconds and the peak gigabytes of a command, on Linux."""
    start_of = ["-c", _OUR_PROGRAM, words[0]]
    if not (code / "lingpy_em" / "__main__.py").exists():  # a commit from before `lingpy-em`
        start_of = ["-m", "cldfbench", f"em.{words[0]}"]
    command = [sys.executable, *start_of, *words[1:], source, "-o", output, "--force"]
    start = time.perf_counter()
    printed = subprocess.check_output(
        [sys.executable, "-c", _MEASURED, *map(str, command)],
        cwd=code,
        env=_variables(code, caches),
    )
    return time.perf_counter() - start, int(printed.split()[-1]) * 1024 / 1e9


def code_of(commit: str, folder: str) -> Path:
    """The repository as it was then, unpacked in this folder."""
    archive, code = Path(folder, "code.zip"), Path(folder, "code")
    subprocess.run(["git", "archive", commit, "-o", archive], cwd=ROOT, check=True)
    unpack_archive(archive, code)
    return code


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("commit", help="To compare with. It runs with the same dependencies.")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--large", action="store_true", help="Add one run on 1,000 languages.")
    args = parser.parse_args()
    with TemporaryDirectory() as folder:
        earlier, large = code_of(args.commit, folder), Path(folder, "large.tsv")
        indo_european = data.folder("suite").resolve() / "indoeuropean.tsv"
        cases: dict[str, tuple[Callable, Path]] = {
            "detect on the example, compiling": (whole_command, data.EXAMPLE),
            "detect on the example again": (whole_command, data.EXAMPLE),
            "report on the example, compiling": (whole_report, data.EXAMPLE),
            "the core on Indo-European": (core, indo_european),
            "detect on Indo-European": (whole_command, indo_european),
            "report on Indo-European": (whole_report, indo_european),
        }
        figures, homes = defaultdict(list), {code: mkdtemp(dir=folder) for code in (earlier, ROOT)}
        for run in range(args.runs):
            if args.large and run == args.runs - 1:
                write_family(large, 1000)
                cases["detect on 1,000 languages"] = whole_command, large
            for name, (timed, source) in cases.items():
                # In turns, so that a machine whose speed drifts treats both alike.
                for code, home in homes.items() if run == 0 or "compiling" not in name else ():
                    caches = dict.fromkeys(("NUMBA_CACHE_DIR", "XDG_CACHE_HOME"), home)
                    output = Path(mkdtemp(dir=folder), "cognates.tsv")
                    figures[name].append(timed(source, output, code, caches))
    rows = []
    for name, found in figures.items():
        (then, old_memory), (now, memory) = np.array(found[::2]).T, np.array(found[1::2]).T
        medians = np.median([then, now, then / now, old_memory, memory], axis=1)
        rows.append([name, len(now), *medians, (then / now).min()])
    header = [
        "what is timed",
        "runs",
        "seconds then",
        "now",
        "ratio",
        "GB then",
        "now",
        "worst ratio",
    ]
    show(f"Medians, beside {args.commit}", header, rows, digits=2)


if __name__ == "__main__":
    main()
