"""From transcriptions as people write them to the sounds that the models compare.

A *segment* is a token in the user's spelling (`á/a`, `t͡s`, `⁵⁵`, `+`). A *sound* is its normal
form (`a`, `ts`). Only the models see sounds; outputs keep the segments.
"""

import re
import sys
import unicodedata
from collections.abc import Container, Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from lingpy_em.phonetics.variants import bare, variants

GAP = "-"
NO_WORD = ("Ø", "∅")
VOWELS = frozenset("aeiouyæøœɐɑɒɔɘəɚɛɜɝɞɤɨɪɯɵɶʉʊʌʏɿʅʮʯᴀᴇǝεıɩɷʚ")
NON_SYLLABIC = "\u032f"
#: One that hardly any spelling has.
IPA_LETTER = re.compile("[\u0250-\u02b8ˈːŋæðθøœβχ]")

_BOUNDARIES = "+_#◦→←="
_TONE_LETTERS = "0-9⁰¹²³⁴-⁹₀-₉˥-˩꜒-꜖"
_TIES = "\u0361\u035c"
# Marks that belong to the next letter when they open a word, and else to the one before.
_MARKS = "\u0300-\u035b\u035d-\u0360\u0362-\u036fʰ-ˇˉ-ˋˍ-ˤ˪-˿ᴬ-ᵪᵸᶛ-ᶿⁿ:'’∼"
_ALWAYS_BEFORE = "ˈˌ"
_PRENASAL = "ⁿᵐᵑᶮᶯᶬᶰ"
_VOWEL = f"[{''.join(sorted(VOWELS))}]"
_LETTER = rf"(?![{_MARKS}{_TONE_LETTERS}ˈˌ])[^\W_]"
_AFFRICATE = "t\u032a?[sʃɕʂɬ]|d\u032a?[zʒʑʐɮ]|ʈʂ|ɖʐ"
# As Indo-Europeanists write them. Elsewhere a subscript is a tone.
_LARYNGEAL = "[hH][₁₂₃](?![₀-₉])"
_SEGMENT = re.compile(
    rf"[{_ALWAYS_BEFORE}]?[{_MARKS}]*(?:{_AFFRICATE}|{_LARYNGEAL}|{_LETTER})"
    rf"(?:(?![{_PRENASAL}](?!{_VOWEL}){_LETTER})[{_MARKS}]"
    rf"|[{_TIES}]{_LETTER})*"
    rf"|[{_TONE_LETTERS}]+|[{_BOUNDARIES}]"
)
_PUNCTUATION = r".,;*\"“”„«»()\[\]{}<>|/~—…·‿¿¡‘\u00ad\u200b-\u200f\u2060\ufeff"
_SEGMENT_OR_SYMBOL = re.compile(rf"{_SEGMENT.pattern}|[^\w\s{_MARKS}{_TIES}{_PUNCTUATION}]")
# An ʻokina, or an apostrophe after a vowel. ASCII's may mark stress if a consonant follows.
_GLOTTAL_STOP = re.compile(
    rf"((?<!\S)(?=[ʻ‘ʼ`])|{_VOWEL}[\u0300-\u036fː]*)(?:[ʻ‘’ʼ`]|'(?={_VOWEL}|$))"
)
_TONE = re.compile(f"[{_TONE_LETTERS}]+")
# Acute, grave, circumflex, macron, caron, their doubled and contour forms, Vietnamese hook.
_TONE_ACCENTS = re.compile("[\u0300\u0301\u0302\u0304\u030c\u030b\u030f\u0309\u1dc4-\u1dc9]")
_PLAIN_TONE = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉˩˨˧˦˥꜖꜕꜔꜓꜒", "0123456789" * 2 + "12345" * 2)

# Typed from a Cyrillic keyboard, for the Latin or IPA letters that they look like.
_LOOKALIKES = str.maketrans("аеіјорсухѕһԛԝәӕєөзӡ", "aeijopcyxshqwəæɛɵɜʒ")
_LOOKALIKES |= {code + 0xFEE0: code for code in range(0x30, 0x7B)}  # and full-width letters
#: Reconstructions of Slavic have them among Latin letters.
_YERS = str.maketrans("ъь", "ʊɪ")
_CYRILLIC = re.compile("[\u0400-\u052f]")
# As typed without IPA. Within a word, a bar marks a boundary.
_CLICK = re.compile(rf"(?<!\S)([nŋgɡkq]?)(\|\|?)(?={_LETTER}|[{_MARKS}])")
_CLICKS = {"|": "ǀ", "||": "ǁ"}
# Of Tai, Karen and Hmong-Mien studies: `cim.A`.
_TONE_CLASS = re.compile(r"(?<=\S)\.[A-D]\d?(?![^\s+-])")

# Other spellings of one sound, in NFD. Where CLTS normalises a symbol (Anderson et al. 2018), we
# follow it. `g` and untied affricates are Lexibank's choice.
_SPELLINGS = {
    "ʦ": "ts", "ʣ": "dz", "ʧ": "tʃ", "ʤ": "dʒ", "ʨ": "tɕ", "ʥ": "dʑ", "ꭧ": "ʈʂ", "ꭦ": "ɖʐ",
    "s\u030c": "ʃ", "z\u030c": "ʒ", "c\u030c": "tʃ", "j\u030c": "dʒ", "ʒ\u030c": "dʒ",
    "n\u0303": "ɲ", "ƛ": "tɬ", "ł": "ɬ", "ɡ": "g", "ǝ": "ə", "ε": "ɛ", "ı": "ɯ", "ɩ": "ɪ",
    "ɷ": "ʊ", "γ": "ɣ", "δ": "ð", "φ": "ɸ", "þ": "θ", "ɂ": "ʔ", "Ɂ": "ʔ", "ɚ": "ə˞", "ɝ": "ɜ˞",
    "λ": "ʎ", "g\u030c": "dʒ", "ʚ": "ɞ", "υ": "ʋ", "ʸ": "ʲ",
    ":": "ː", "’": "ʼ", "'": "ʼ", "ʻ": "ʼ", "ʽ": "ʰ", "ʹ": "ʲ", "ˁ": "ˤ", "∼": "\u0303",
    "\u0342": "\u0303", "\u030a": "\u0325", "\u030d": "\u0329", "\u0311": NON_SYLLABIC,
    "\u0361": "", "\u035c": "", "\u034f": "", "ˈ": "", "ˌ": "",
}  # fmt: skip
_SPELLING = re.compile("|".join(sorted(_SPELLINGS, key=len, reverse=True)))


class Pronunciation(NamedTuple):
    """A word as the models see it."""

    sounds: tuple[str, ...]
    #: For each sound, the tone that ends its morpheme, in digits, or "".
    tones: tuple[str, ...]
    #: For each sound, the number of its morpheme, from 0. A boundary or a tone ends one.
    morphemes: tuple[int, ...]
    #: Segments that are neither sound, tone nor boundary.
    unread: tuple[str, ...]


def is_letter(char: str) -> bool:
    """Whether the character is the base of a sound, not a mark on one."""
    return re.match(_LETTER, char) is not None


def segment_ipa(form: str, capitals: Container[str] = ()) -> tuple[str, ...]:
    """Cut a form into segments: `[ˈtsaːn]` gives `ˈts aː n`.

    Of several variants (`mitu, metu`) the first is taken, and remarks are dropped.

    :param capitals: Those that are sounds of their own, also where they open a word.
    """
    variant = next(iter(variants(unicodedata.normalize("NFD", form))), "")
    form = _GLOTTAL_STOP.sub(r"\1ʔ", _in_ipa_letters(_TONE_CLASS.sub("", bare(variant))))
    # Spreadsheets capitalise a cell, but not after an asterisk: *Ribu has its own sound R.
    is_starred = variant.lstrip("[/").startswith("*")
    is_capitalised = form[:1].isupper() and form[1:].islower() and form[:1] not in capitals
    if not is_starred and (is_capitalised or (form.isupper() and len(form) > 2)):
        form = form.lower()
    if all(map(_SEGMENT.fullmatch, form.split())):  # it is segmented already
        return without_outer_boundaries(form.split())
    return without_outer_boundaries(continued([], form)) if form.strip("?-‐–— ") else ()


def _in_ipa_letters(form: str) -> str:
    if re.search("[a-zɐ-ʯ]", form):  # a Chinese character beside the sounds is their spelling
        form = re.sub("[\u3400-\u9fff]+", "", form).strip()
    if not _CYRILLIC.search(latin := form.translate(_LOOKALIKES)):  # or it is a Cyrillic word
        form = latin
    if "|" in form:
        form = _CLICK.sub(lambda click: click[1] + _CLICKS[click[2]], form)
    if "!" in form and not _TONE_ACCENTS.search(form):  # or it may mark a downstep
        form = re.sub(rf"!(?={_LETTER}|[{_MARKS}])", "ǃ", form)
    return form.replace("!", "")


def continued(segments: list[str], ipa: str) -> list[str]:
    """The segments with those of a further stretch, whose first marks go to the last of them.

    A space becomes the boundary `_`, and a hyphen or a reduplication's tilde `+`. Punctuation is
    dropped, but other symbols stay, so that they get reported.
    """
    ipa = re.sub(r"\s+", "_", re.sub(r"\s*[-‐–+~]\s*", "+", unicodedata.normalize("NFD", ipa)))
    if segments and (marks := re.match(f"[{_MARKS}]+", ipa)):
        segments, ipa = [*segments[:-1], segments[-1] + marks[0]], ipa[marks.end() :]
    return segments + _SEGMENT_OR_SYMBOL.findall(ipa)


_SIGNS = frozenset(("", GAP, *NO_WORD))


def without_outer_boundaries(segments: list[str]) -> tuple[str, ...]:
    return tuple(unicodedata.normalize("NFC", " ".join(segments)).strip(_BOUNDARIES + " ").split())


def without_signs(segments: Iterable[str]) -> tuple[str, ...]:
    """Without an asterisk, an alignment's gaps or a sign for "no word"."""
    unstarred = (segment.lstrip("*") for segment in segments)
    return tuple(segment for segment in unstarred if segment not in _SIGNS)


def segment_cell(text: str) -> tuple[str, ...]:
    """Segments with spaces between; a word that was typed without any is cut as IPA."""
    segments = text.split()
    if is_unspaced(segments):
        return segment_ipa(text)
    if "+" in text:
        segments = [part for segment in segments for part in _apart_from_plus(segment)]
    return tuple(map(sys.intern, segments))  # a long list has few different ones


def is_unspaced(segments: Sequence[str]) -> bool:
    """Whether they are a whole word in one piece."""
    if len(segments) != 1 or set(segments[0]) & set("./"):
        return False
    return len(pronounce((segments[0],)).sounds) > 1


@cache
def _apart_from_plus(segment: str) -> tuple[str, ...]:
    """A boundary is a segment of its own, also where it was typed as `a+`."""
    return (segment,) if set(segment) & set("/<") else tuple(re.findall(r"\+|[^+]+", segment))


@cache
def said(segment: str) -> str:
    """What a segment stands for, without the notation of Lexibank and EDICTOR.

    They write `source/sound`, and join a group of sounds with dots. EDICTOR puts `!` before an
    irregular sound, and `?` before a doubtful one. It aligns `!k/Ø` as a gap, but the word has a k.
    """
    if len(group := re.split(r"(?<=[^./])\.(?=[^./])", segment)) > 1:
        return ".".join(sound for sound in map(said, group) if sound not in (GAP, *NO_WORD))
    source, _, sound = segment.rstrip("/").rpartition("/")
    if sound in NO_WORD and source.startswith("!") and source[1:]:
        sound = source
    return sound[1:] if sound[:1] in ("!", "?") and is_letter(sound[1:2]) else sound


@lru_cache(maxsize=2**21)
def pronounce(segments: Sequence[str]) -> Pronunciation:
    """Normalise a word's segments, given as a tuple."""
    plain = tuple(map(_plain_sound, segments))
    if all(plain):  # as in most words
        return Pronunciation(plain, ("",) * len(plain), (0,) * len(plain), ())
    sounds: list[str] = []
    tones: dict[int, str] = {}
    morphemes: list[int] = []
    unread: list[str] = []
    morpheme = 0
    for segment in segments:
        pieces = _pieces(segment)
        if not pieces:
            unread.append(segment)
        for piece in pieces:
            if piece.isdecimal() and sounds:
                tones.setdefault(morphemes[-1], piece)
            if piece.isdecimal() or piece == "+":
                morpheme = morphemes[-1] + 1 if morphemes else 0
            elif _has_letter(piece):
                sounds.append(piece)
                morphemes.append(morpheme)
            elif sounds:  # a mark that stands alone, such as LingPy's nasal sign ∼
                sounds[-1] = _add_mark(sounds[-1], piece)
    sound_tones = tuple(tones.get(morpheme, "") for morpheme in morphemes)
    return Pronunciation(tuple(sounds), sound_tones, tuple(morphemes), tuple(unread))


@cache
def _plain_sound(segment: str) -> str:
    """The segment's sound, if it has one and nothing else."""
    pieces = _pieces(segment)
    return pieces[0] if len(pieces) == 1 and _has_letter(pieces[0]) else ""


@cache
def has_index(segment: str) -> bool:
    """Whether it has an accent or a digit that our normal form drops, as in *ě, *ā or *t₁."""
    spelt = unicodedata.normalize("NFD", said(segment))
    is_accented = _TONE_ACCENTS.search(_SPELLING.sub("", spelt))
    return _has_letter(spelt) and bool(is_accented or _TONE.search(spelt))


@cache
def tone_or_boundary(segment: str) -> str:
    """A tone's digits, `+` for a boundary, or else nothing."""
    return next((piece for piece in _pieces(segment) if piece == "+" or piece.isdecimal()), "")


def morpheme_spans(segments: Sequence[str], at_tones: bool) -> list[tuple[int, ...]]:
    """Where each morpheme starts and stops. A boundary is in none; a tone may end one."""
    spans, start = [], 0
    for i, segment in enumerate([*segments, "+"]):
        pieces = _pieces(segment)
        if pieces == ("+",) and segment != GAP:
            spans.append((start, i))
            start = i + 1
        elif at_tones and pieces and pieces[-1].isdecimal():
            spans.append((start, i + 1))
            start = i + 1
    return [(start, stop) for start, stop in spans if start < stop]


@cache
def _has_letter(piece: str) -> bool:
    return any(map(is_letter, piece))


def _add_mark(sound: str, mark: str) -> str:
    if mark in unicodedata.normalize("NFD", sound):
        return sound
    return unicodedata.normalize("NFC", sound + mark)


@cache
def _pieces(segment: str) -> tuple[str, ...]:
    """The sounds, tones (as digits), boundaries (as `+`) and loose marks in one segment."""
    text = unicodedata.normalize("NFD", said(segment)).translate(_LOOKALIKES | _YERS)
    if text in (GAP, "∼"):
        return ("+" if text == GAP else "\u0303",)
    if text in NO_WORD:
        return ()
    text = re.sub(rf"(?<!{_VOWEL})!", "ǃ", text)
    pieces: list[str] = []
    for part in re.split(r"[.|]", text):
        units = _SEGMENT.findall(part)
        letters = [c for c in part if is_letter(c)]
        vowels = sum(c.lower() in VOWELS for c in letters)
        # A diphthong (`ai`) or a complex consonant (`kp`) is one sound; a syllable is not.
        if letters and vowels in (0, len(letters)) and all(map(_has_letter, units)):
            units = ["".join(units)]
        elif re.fullmatch(f"[{_MARKS}]+", part):
            units = [part]
        pieces += filter(None, map(_normal_form, units))
    return tuple(pieces)


def _normal_form(unit: str) -> str:
    if unit[0] in _BOUNDARIES:
        return "+"
    if _TONE.fullmatch(unit):
        return unit.translate(_PLAIN_TONE)
    if _has_letter(unit):
        unit = unit.lstrip("'’")  # before a letter, an apostrophe marks stress
    unit = _SPELLING.sub(lambda match: _SPELLINGS[match[0]], unit)
    return unicodedata.normalize("NFC", _TONE_ACCENTS.sub("", unit))
