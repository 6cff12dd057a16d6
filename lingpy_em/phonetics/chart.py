"""Where a sound stands in the chart of the IPA. PanPhon's features are too coarse for that."""

import unicodedata
from typing import NamedTuple

from lingpy_em.phonetics.sounds import is_letter

PLACES = (
    "Bilabial", "Labiodental", "Dental", "Alveolar", "Postalveolar", "Retroflex", "Palatal",
    "Velar", "Labiovelar", "Uvular", "Pharyngeal", "Glottal",
)  # fmt: skip
BACKNESSES = "Front", "Central", "Back"
# A row's cells have bars between them. In a cell, the voiceless or unrounded sounds come first.
_CONSONANTS = {
    "Stop": "p b|||t d||ʈ ɖ|c ȶ ɟ ȡ|k g|kp gb|q ɢ|ʡ|ʔ",
    "Implosive": "ɓ|||ɗ||ᶑ|ʄ|ɠ||ʛ",
    "Click": "ʘ||ǀ|ǃ ǁ|||ǂ",
    "Affricate": "pɸ bβ|pf bv|tθ dð|ts tɬ dz dɮ|tʃ dʒ|tʂ ʈʂ dʐ ɖʐ|tɕ cç dʑ ɟʝ|kx gɣ||qχ",
    "Fricative": "ɸ β|f v|θ ð|s z|ʃ ʒ|ʂ ʐ|ɕ ç ʑ ʝ|x ɣ|ʍ|χ ʁ|ħ ʜ ʕ ʢ|h ɦ",
    "Nasal": "m|ɱ||n||ɳ|ɲ ȵ|ŋ|ŋm|ɴ",
    "Lateral": "|||ɬ ɮ l ɫ ɺ||ɭ|ʎ ȴ|ʟ",
    "Trill or tap": "ʙ|ⱱ||r ɾ||ɽ||||ʀ",
    "Approximant": "|ʋ||ɹ||ɻ|j ɥ|ɰ|w",
}
_VOWELS = {
    "Close": "i y|ɨ ɿ ʅ ʉ ʮ ʯ|ɯ u",
    "Near-close": "ɪ ʏ||ʊ",
    "Close-mid": "e ø|ɘ ɵ|ɤ o",
    "Mid": "ᴇ|ə",
    "Open-mid": "ɛ œ|ɜ ɞ|ʌ ɔ",
    "Near-open": "æ|ɐ",
    "Open": "ɶ|a ᴀ|ɑ ɒ",
}
MANNERS, HEIGHTS = tuple(_CONSONANTS), tuple(_VOWELS)


class ChartCell(NamedTuple):
    row: str
    column: str
    #: Sounds are listed in this order.
    rank: int


_CELLS = {
    unicodedata.normalize("NFD", letters): ChartCell(row, column, rank)
    for rank, (row, column, letters) in enumerate(
        (row, column, letters)
        for chart, columns in ((_CONSONANTS, PLACES), (_VOWELS, BACKNESSES))
        for row, cells in chart.items()
        for column, cell in zip(columns, cells.split("|"), strict=False)
        for letters in cell.split()
    )
}


def cell_of(sound: str) -> ChartCell | None:
    """A diphthong, a cluster and a letter that is not IPA have none."""
    spelt = unicodedata.normalize("NFD", sound)
    letters = "".join(x for x in spelt if is_letter(x) or x == "\u0327")  # the cedilla of ç
    cell = _CELLS.get(letters)
    if not cell and letters[1:] == letters[:1]:  # it is written double for length
        cell = _CELLS.get(letters[1:])
    if not cell and (first := _CELLS.get(letters[:1])) and first.row == "Nasal":
        cell = _CELLS.get(letters[1:])  # it may be prenasalised
        cell = cell if cell and cell.row in ("Stop", "Affricate") else None
    if cell and cell.column == "Alveolar" and "\u032a" in spelt:
        return cell._replace(column="Dental")
    if cell and cell.column == "Velar" and "ʷ" in spelt:
        return cell._replace(column="Labiovelar")
    return cell
