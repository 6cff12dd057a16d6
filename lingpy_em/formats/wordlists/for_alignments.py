"""An analysis in the strict form that LingPy's `Alignments` and LingRex's `CoPaR` assume.

They cut a word at each `+` and nowhere else, want one id for each piece, and find a morpheme by the
first place of its id in the word. An id must be a number. An alignment must be the word's segments
with gaps, and nothing else.
"""

from collections.abc import Iterable
from itertools import count
from typing import Any

from lingpy_em.data.analysis import Analysis, Membership, id_order
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.formats.columns.own_columns import COGID
from lingpy_em.formats.wordlists.writer import lingpy_ids
from lingpy_em.phonetics.form import BRACKETS, Form
from lingpy_em.phonetics.sounds import GAP, pronounce

_BOUNDARY = "+"


def inherited(analysis: Analysis) -> Analysis:
    """Only the memberships that are evidence for correspondences, and one of a set in a word."""

    def is_kept(row: int, m: Membership) -> bool:
        word = analysis.words[row]
        first = next(x for x in analysis.memberships[row] if x.set_id == m.set_id)
        has_sounds = bool(pronounce(word.stretch(m.span)).sounds)
        return m is first and has_sounds and analysis.is_reflex(row, m)

    return analysis.revised(lambda row, m: m if is_kept(row, m) else None)


def alignment_rows(lexicon: Lexicon, analysis: Analysis) -> dict[int, list[Any]]:
    """What `lingpy.Wordlist` takes: the header under 0, and each word under its id.

    :param analysis: Aligned, and only of what is `inherited`.
    """
    partial, free = analysis.partial, count(analysis.last_id + 1)
    # Set 0 is no set to LingPy.
    numbers = {
        set_id: set_id if isinstance(set_id, int) and set_id > 0 else next(free)
        for set_id in sorted(analysis.places(), key=id_order)
    }
    rows: dict[int, list[Any]] = {
        0: ["doculect", "concept", "ipa", "tokens", COGID[partial].lower(), "alignment"]
    }
    for key, word, found in zip(
        lingpy_ids(lexicon), analysis.words, analysis.stretches, strict=True
    ):
        stretches = [(span, m) for span, m in found if pronounce(word.stretch(span)).sounds]
        if not (word.usable and stretches) or word.is_prediction:
            continue
        ids = [numbers[m.set_id] if m else next(free) for _, m in stretches]
        pieces = ((m and m.alignment) or word.stretch(span) for span, m in stretches)
        alignment = _joined(pieces, partial)
        tokens = [segment for segment in alignment if segment != GAP]
        sets = ids if partial else ids[0]
        rows[int(key)] = [word.language, word.concept, word.spelling, tokens, sets, alignment]
    return rows


def _joined(pieces: Iterable[Form], partial: bool) -> list[str]:
    """With `+` between the morphemes. Within one, a gap keeps the column of what must not stay."""
    blanked = (*BRACKETS, _BOUNDARY) if partial else BRACKETS
    row: list[str] = []
    for piece in pieces:
        row += [_BOUNDARY] * bool(row) + [GAP if x in blanked else x for x in piece]
    return row
