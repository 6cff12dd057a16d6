"""LingPy's data files. LingPy itself would take seconds to import, and its `rc` can change them."""

import unicodedata
from importlib.metadata import distribution
from pathlib import Path


def lingpy_lines(name: str) -> list[str]:
    """Without comments and empty lines."""
    path = Path(str(distribution("lingpy").locate_file(f"lingpy/data/{name}")))
    lines = unicodedata.normalize("NFC", path.read_text(encoding="utf-8-sig")).splitlines()
    return [line for line in lines if line and not line.startswith("#")]
