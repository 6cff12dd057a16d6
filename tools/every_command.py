"""Run every command in a new folder, so that two systems or two programs can be compared.

python tools/every_command.py FOLDER PROGRAM...

The names have spaces and letters of other scripts. A command prints to a pipe, which Windows
treats as it does a file: with a code page that has no IPA.
"""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

EXAMPLES = Path(__file__).parents[1] / "examples"
COMMANDS = (
    "detect 'мои слова/european.tsv' --output 'cognates 词.tsv'",
    "detect 'cognates 词.tsv' --donor French --output 'λέξεις' --changes changes.csv",
    "detect 'λέξεις' --partial --output 'λέξεις' --force",
    "inspect 'мои слова/fieldnotes.csv' --layout wide --output 'чтение.txt'",
    "detect 'мои слова/fieldnotes.csv' 'мои слова/Frisian.csv' --reading 'чтение.txt' -o both.tsv",
    "detect 'мои слова/dictionaries.tsv' --across-meanings --output entries.tsv",
    "report 'cognates 词.tsv' --output report.html",
    "evaluate 'мои слова/european.tsv' --format tsv",
    "relate 'мои слова/european.tsv' --output pairs.tsv",
    "reconstruct 'мои слова/polynesian.tsv' --output 'история'",
    "publish 'мои слова/polynesian.tsv' --output 'статья.tex'",
    "export 'cognates 词.tsv' --to beast --output beast.nex",
    "export 'cognates 词.tsv' --to newick --output tree.nwk",
    "export 'cognates 词.tsv' --to correspondences --output sounds.tsv",
    "fill 'мои слова/polynesian.tsv' --output predictions.csv",
    "split 'мои слова/polynesian.tsv' --output task",
    "predict task/training-0.10.tsv task/test-0.10.tsv --output result.tsv --save-model model.npz",
    "score result.tsv task/solutions-0.10.tsv",
)
#: No command takes a tenth of this, even when it compiles.
SECONDS = 900


def run_all(program: Sequence[str], folder: Path, prefix: str = "") -> None:
    """:param prefix: Stands before each command's name, as `em.` does for cldfbench."""
    shutil.copytree(EXAMPLES, folder / "мои слова")
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    for number, line in enumerate(COMMANDS, 1):
        done = subprocess.run(
            [*program, *shlex.split(prefix + line)],
            cwd=folder,
            env=environment,
            input=b"",
            capture_output=True,
            timeout=SECONDS,
        )
        lines = (done.stdout + done.stderr).decode().replace("\\", "/").splitlines()
        if done.returncode:
            sys.exit("\n".join([f"{line} ended with {done.returncode}:", *lines]))
        if line.startswith("evaluate"):  # its last column is a time
            lines = [x.rpartition("\t")[0] for x in lines]
        (folder / f"printed-{number}.txt").write_bytes("\n".join(lines).encode())


if __name__ == "__main__":
    run_all(sys.argv[2:], Path(sys.argv[1]))
