"""Check that the README's two ways to install need no compiler, with today's releases.

Each way chooses its versions without regard to wheels. So we let it choose, and then ask for wheels
of exactly those. Nothing is installed. Run it after a change of dependencies.
"""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

PYTHONS = ["3.11", "3.12", "3.13", "3.14"]
PLATFORMS = ["linux", "windows", "aarch64-apple-darwin", "x86_64-apple-darwin"]
# uv's cache knows the chosen versions by then.
ONLY_WHEELS = ["--only-binary=:all:", "--no-deps", "--offline"]
#: This has no wheel, but is pure Python.
ONLY_WHEELS += ["--no-binary=unicodecsv"]


def uv(folder: str, *arguments: str, given: str = "") -> subprocess.CompletedProcess[str]:
    command = ["uv", "--quiet", *arguments]
    return subprocess.run(command, cwd=folder, input=given, capture_output=True, text=True)


def main() -> int:
    with TemporaryDirectory() as folder:  # as in a new clone, which has no uv.lock
        shutil.copy(Path(__file__).parents[1] / "pyproject.toml", folder)
        by_uv = uv(folder, "export", "--no-hashes", "--no-emit-project")

        def check(target: tuple[str, str]) -> bool:
            python, platform = target
            resolve = ["pip", "compile", "--python-version", python, "--python-platform", platform]
            ways = {"uv run": by_uv, "pip install": uv(folder, *resolve, "pyproject.toml")}
            for way, done in ways.items():
                if not done.returncode:
                    done = uv(folder, *resolve, *ONLY_WHEELS, "-", given=done.stdout)
                if done.returncode:
                    print(f"Python {python}, {platform}: `{way}` fails\n{done.stderr}", flush=True)
                    return False
            print(f"Python {python}, {platform}: no compiler needed", flush=True)
            return True

        with ThreadPoolExecutor(4) as threads:  # they mostly wait for the package index
            return list(threads.map(check, product(PYTHONS, PLATFORMS))).count(False)


if __name__ == "__main__":
    sys.exit(main())
