import unicodedata

import lingpy
import panphon
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lingpy_em import read
from lingpy_em.phonetics.features import features
from lingpy_em.phonetics.sound_classes import UNKNOWN, converter, sound_classes
from lingpy_em.phonetics.sounds import pronounce, segment_ipa


@pytest.mark.parametrize(
    ("form", "segments"),
    [
        ("[ˈtsaːn]", "ˈts aː n"),
        ("t͡ʃʰa⁵⁵", "t͡ʃʰ a ⁵⁵"),
        ("ⁿdaⁿba", "ⁿd a ⁿb a"),
        ("*mi-tu (old), metu", "m i + t u"),
        ("mi tu", "m i _ t u"),
        ("mitu-", "m i t u"),
        ("?", ""),
        ("f?t", "f ? t"),
        ("k@t", "k @ t"),
        ("h æ n d", "h æ n d"),
        *((form, "m i t u") for form in ("mi(t)u", "(mi)tu", "m(it)u", "mit(u)", "mitu(pl)")),
        *((form, "i ʔ a") for form in ("iʻa", "i'a", "i’a", "i`a")),
        ("☃", "☃"),
        *((x, "m i t u") for x in ("mi(tu)", "mitu{A, 1950}", "<mitu>(ojo){2}", "<meetoo>[mitu]")),
        *((x, "m i t u") for x in ("mitu.A", "mitu!", "mіtu", "mitu(heavy)")),
        *((x, "m i t u") for x in ("MITU", "ｍｉｔｕ", "mitu LOAN", "mitu = small", "手 mitu")),
        *((x, "m i t u") for x in ("1. mitu 2. metu", "mitu & metu")),
        ("u/ka ji", "u _ j i"),
        ("ki~kila", "k i + k i l a"),
        ("kila~kila", "k i l a + k i l a"),
        ("*Ribu", "R i b u"),
        ("*h₂ówis", "h₂ ó w i s"),
        ("ah₂₂", "a h ₂₂"),
        ("|a n||u", "ǀ a _ n ǁ u"),
        ("ma|ta", "m a t a"),
        ("!a", "ǃ a"),
        ("ó!bá", "ó b á"),
        ("рука", "р у к а"),
        *(
            (f"mitu {x}", "m i t u")
            for x in ("'old'", "«a»", "{a}", "– old", "(old", "cf. a", "| a")
        ),
        *((f"{label} mitu", "m i t u") for label in ("1)", "pl.")),
        ("mi\u200btu.", "m i t u"),
        *(
            (form, "m i t u")
            for form in ("/mitu/ (a, b)", "[mitu, metu]", 'mitu "a, b"', "*[mitu]")
        ),
        ("ʻāk'a'na", "ʔ ā k' a' n a"),
        *((form, "m i t u") for form in ("mitu~metu", "mitu [loan]", "mitu or metu", "Mitu < Sp.")),
    ],
)
def test_segmenting(form, segments):
    assert " ".join(segment_ipa(form)) == segments


@pytest.mark.parametrize(
    "spellings",
    [
        "ts t͡s ʦ",
        "g ɡ",
        "aː a:",
        "a á á/a ˈa",
        "\u00e3 a\u0303",
        "\u00e7 c\u0327",
        "λ ʎ",
        "ǧ dʒ",
        "! ǃ",
        "kʻ kʼ",
        "ә ə",
        "h ?h !h",
        "k !k/Ø",
        "u u.ŋ/Ø",
    ],
)
def test_spellings_of_one_sound(spellings):
    (sounds,) = {pronounce((spelling,)).sounds for spelling in spellings.split()}
    assert len(sounds) == 1


def test_tones_and_boundaries_end_morphemes():
    word = pronounce(("+", "k", "iǝ", "⁵⁵", "+", "a.i", "_", "m", "₂₁", "?"))
    assert word == (("k", "iə", "a", "i", "m"), ("55", "55", "", "", "21"), (0, 0, 1, 1, 2), ("?",))


@given(st.text("ptaiŋʃːʰⁿ⁵ ̃͡+-/.([?*'\"ßİ中", max_size=12))
def test_any_text_is_read_alike_in_nfc_and_nfd(text):
    composed, decomposed = (segment_ipa(unicodedata.normalize(f, text)) for f in ("NFC", "NFD"))
    assert composed == decomposed
    assert all(segment and " " not in segment for segment in composed)


def test_every_sound_that_panphon_knows_has_its_features():
    for sound, values in panphon.FeatureTable().seg_dict.items():
        assert list(features(sound.replace("\u0361", "")).values()) == values.numeric(), sound


@pytest.mark.parametrize(
    ("segment", "expected"),
    [
        ("g", {"voi": 1, "back": 1, "cont": -1}),
        ("ʧ", {"delrel": 1, "voi": -1}),
        ("tʂ", {"delrel": 1, "cont": -1}),
        ("ⁿd", {"nas": 1, "son": -1, "voi": 1}),
        ("mb", {"nas": 1, "son": -1, "lab": 1}),
        ("bʱ", {"sg": 1, "voi": 1}),
        ("a:", {"long": 1, "lo": 1}),
        ("ai", {"syl": 1, "long": 1}),
        ("ɿ", {"syl": 1, "hi": 1}),
        ("ȵ", {"nas": 1, "syl": -1}),
        ("ɚ", {"syl": 1}),
    ],
)
def test_sounds_that_panphon_drops_or_splits(segment, expected):
    (sound,) = pronounce((segment,)).sounds
    assert expected.items() <= features(sound).items()


@pytest.mark.parametrize(("rare", "near"), ["ʜħ", "ʢʕ", "ᶑɗ"])
def test_letters_that_lingpy_lacks_have_classes(rare, near):
    assert sound_classes(rare)[1:] == sound_classes(near)[1:] != (UNKNOWN,) * 3


def test_every_lexibank_sound_has_features(data):
    sounds = {
        s for folder in (data / "cldf").iterdir() for w in read(folder).words for s in w.sounds
    }
    assert len(sounds) > 200
    assert [sound for sound in sounds if features(sound) is None] == []


@pytest.mark.parametrize("scheme", ["asjp", "sca", "dolgo"])
def test_lingpys_classes_are_read_as_lingpy_reads_them(scheme):
    assert converter(scheme) == lingpy.rc(scheme).converter
