"""ASJP code (Brown, Holman, Wichmann & Velupillai 2008), as the IPA that it stands for."""

import re
import unicodedata

from lingpy_em.formats.columns import headers
from lingpy_em.formats.spelling.transcription import Transcription
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.variants import bare

#: Each symbol stands for a class of sounds, and is read as a common one of them.
_SOUNDS = dict(zip("pbfvmwtdsznrlkgxqhieauo", "pbfvmwtdsznrlkgxqhieauo", strict=True)) | {
    "8": "θ", "4": "n̪", "c": "ts", "S": "ʃ", "Z": "ʒ", "C": "tʃ", "j": "dʒ", "T": "c", "5": "ɲ",
    "y": "j", "N": "ŋ", "G": "ɢ", "X": "χ", "7": "ʔ", "L": "ɬ", "!": "ǃ", "E": "ɛ", "3": "ə",
}  # fmt: skip
_MARKS = {"*": "\u0303", '"': "ʼ"}
#: As a later part of a joined sound.
_RELEASES = {"h": "ʰ", "w": "ʷ", "y": "ʲ"}
#: How many of the symbols before it a sign joins into one sound.
_JOINS = {"~": 2, "$": 3}
_MISSING, _LOAN = "XXX", "%"


class Asjp(Transcription):
    """Segments are written as Lexibank's `source/sound`, and so keep the user's spelling."""

    name = "asjp"
    headers = headers.ASJP + headers.FORM + headers.IPA
    separators = ",;/"

    def segment(self, variant: str, language: str) -> Form:
        form = bare(variant).lstrip(_LOAN)
        if form == _MISSING:
            return ()
        codes: list[str] = []
        for symbol in re.sub(r"[\s-]+", "+", form.strip("-?")):
            count = _JOINS.get(symbol, int(symbol in _MARKS))
            start = max(len(codes) - count, 0)
            codes[start:] = ["".join(codes[start:]) + symbol]
        return tuple(map(_segment, ["?"] * (form[:1] == "?" and bool(codes)) + codes))

    def given(self, column: list[Form]) -> list[Form]:
        """Lexibank has IPA segments beside ASJP forms."""
        if all(s.isascii() or "/" in s for segments in column for s in segments):
            return [tuple(s if "/" in s else _segment(s) for s in word) for word in column]
        return column

    def is_loan(self, variant: str) -> bool:
        return variant.startswith(_LOAN) or super().is_loan(variant)


def _segment(code: str) -> str:
    symbols = [symbol for symbol in code if symbol not in _JOINS]
    if not symbols or symbols[0] not in _SOUNDS:
        return code
    later = (_MARKS.get(x) or _RELEASES.get(x) or _SOUNDS.get(x, x) for x in symbols[1:])
    sound = unicodedata.normalize("NFC", _SOUNDS[symbols[0]] + "".join(later))
    return code if sound == code else f"{code}/{sound}"


def looks_like_asjp(forms: list[str]) -> bool:
    """Whether all are ASCII, and many have its digits or capitals where no tone would stand."""
    if not all(map(str.isascii, forms)):
        return False
    odd = sum(
        re.search(r"[578][aeiouE3]|[a-z][SZCNEX3][a-z]|\w[~$]\w", x) is not None for x in forms
    )
    return odd > len(forms) / 10
