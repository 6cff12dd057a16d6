"""Which way sounds commonly change.

The table is model-labelled: a language model wrote it from the textbook kinds of change, such as
lenition, palatalisation and vowel raising. The reconstruction's networks learn how far to trust it.
"""

import unicodedata
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from lingpy_em.phonetics.features import feature_distances, feature_matrix
from lingpy_em.phonetics.sound_classes import sound_classes
from lingpy_em.phonetics.sounds import NO_WORD, is_letter

LOSS = NO_WORD[1]

#: Each sound's outcomes: the common ones, and after the bar the rarer ones.
_TABLE = """
p f b ɸ h | w v ∅ ʔ pf β;  b β v w p | m ∅ f;  t d ts tʃ s ɾ ʔ | θ r k ∅ l ð c ʈ tɕ
d t ð ɾ r l | z dz dʒ n j ∅ ɖ;  k g x h ʔ tʃ c | ts s ∅ ɣ tɕ ʃ q;  g k ɣ j dʒ ∅ | ŋ h w ɟ ʒ ɦ x z
q k ʔ χ | x h ∅ ʁ ɢ;  ɢ ʁ g q;  c tʃ ts tɕ | s j t ç;  ɟ dʒ j c | dz ʒ;  ʈ t ʈʂ | ɽ;  ɖ d ɽ r
ʔ ∅ | h;  ɓ b | m w p;  ɗ d | l n ɾ t;  pf f;  kp p | k;  gb b | g
ts s | tʃ θ t tɕ dz;  dz z ts | d ð dʒ j;  tʃ ʃ ts s | dʒ t tɕ ʈʂ;  dʒ ʒ j tʃ | dz z d
tɕ ɕ ts tʃ;  dʑ ʑ tɕ j dʒ;  ʈʂ ʂ ts tʃ | tɕ;  tʂ ʂ ts tʃ | tɕ;  dʐ ʐ tʂ dz;  tɬ t l ɬ
f h v ɸ | w ∅ p;  ɸ h f | w ∅;  v w f | b ∅ β ʋ;  β w v | b ∅;  θ t s f h ð | d;  ð d z ∅ | j r l
s h ʃ z | ∅ θ r ɕ t x ts ʂ ɬ;  z s r ʒ | j ð ∅ d;  ʃ s x h | ʒ ʂ ɕ ç;  ʒ ʃ j z | x ʐ
ʂ s ʃ x | h ɕ;  ʐ z r ʂ | j;  ɕ s ʃ | ç h;  ʑ j z ɕ;  ç h ʃ j | x;  x h ∅ | ç k ɣ ʃ f χ
ɣ ∅ j w h | x g ɦ;  χ x h | ∅ ħ;  ʁ ɣ ∅ χ;  ħ h ∅ | x;  ʕ ʔ ∅;  h ∅ | ʔ ɦ;  ɦ ∅ h;  ɬ l h s | ʃ θ
m n | ŋ b w ∅;  n ŋ ɲ ∅ | l d r ɾ m;  ŋ n ∅ | g k ɲ ɣ h ʔ;  ɲ n j | ȵ ŋ;  ɳ n;  ȵ n ɲ j
mb m b | p;  nd n d | t r;  ŋg ŋ g | k
l r ɾ j w | n ∅ ʎ d ɬ ɭ;  r ɾ l ∅ | ʁ j d h ɣ n ʐ ɹ z;  ɾ l r ∅ | j d n;  ʎ j l | ʒ;  ɭ l ɻ
ɽ r ɾ l;  ɻ j r ∅;  ɹ ∅ j;  w v β ∅ | b g f ʋ u;  j ∅ dʒ ʒ | z ɲ ʝ ð ʑ i dz;  ɰ ∅ ɣ w
i e ɪ ∅ | ɨ ə j ei ɿ y ai;  ɪ e i ə | ∅ ɛ;  e i ɛ ə | a ∅ ei ie ɪ;  ɛ e a | ə æ ie;  æ e ɛ a
a ə e o ɔ | ɛ æ ɑ ∅ ɐ ʌ;  ɑ ɔ a o;  ɐ ə a;  ʌ ə a o;  ɔ o a | u uo ɒ;  ɒ ɔ a;  o u ɔ | a ə ø ∅ ou uo
ʊ o u | ə ∅;  u o ʊ y ɨ | ɯ ∅ ʉ w ə i ou au;  ɨ i ə u | e ∅ ɯ;  ɯ ɨ u i ə | ɤ;  ɤ ə o;  ʉ ɨ y u
ə ∅ a e | o i ɨ u;  y i u | ø ʏ;  ø e | œ o;  œ ɛ ø
ai e ɛ ei | a æ;  au o ɔ ou | a;  ei i e ai;  ou u o au;  ia e ie;  ua o uo;  ie i e;  uo u o
"""
#: The costs, in nats, of a common and a rarer outcome; and of any other, besides its features.
_COMMON, _RARE, OTHER_OUTCOME = 1.5, 2.5, 4.0
#: Of losing a mark, such as that of aspiration or length; and of gaining one.
_MARK_LOST, _MARK_GAINED = 1.0, 1.5
_FROM_NOTHING = 5.0


@cache
def outcomes() -> dict[str, dict[str, float]]:
    """For each plain sound, the costs of its outcomes."""
    found = {}
    for entry in _TABLE.replace("\n", ";").strip(";").split(";"):
        common, _, rare = entry.partition("|")
        sound, *usual = common.split()
        found[sound] = dict.fromkeys(rare.split(), _RARE) | dict.fromkeys(usual, _COMMON)
    return found


@cache
def _chains() -> tuple[dict[str, int], NDArray]:
    """The cheapest chain of changes from each sound of the table to each other."""
    names = sorted({x for sound, others in outcomes().items() for x in (sound, *others)})
    numbers = {name: n for n, name in enumerate(names)}
    costs = np.where(np.eye(len(names)), 0, np.inf)
    for sound, others in outcomes().items():
        costs[numbers[sound], [numbers[x] for x in others]] = list(others.values())
    for between in range(len(names)):
        costs = np.minimum(costs, costs[:, between, None] + costs[between])
    return numbers, costs


def parts_of(sound: str) -> tuple[str, frozenset[str]]:
    """Its letters, and its marks."""
    spelt = "".join(c if c == "ç" else unicodedata.normalize("NFD", c) for c in sound)
    letters = "".join(filter(is_letter, spelt))
    return letters or sound, frozenset(spelt) - set(letters or sound)


def change_costs(sounds: Sequence[str]) -> NDArray[np.float32]:
    """How unusual it is for each of these to become each other. One may be `LOSS`."""
    numbers, chains = _chains()
    letters, marks = zip(*map(parts_of, sounds), strict=True)
    known = (x if x in numbers else sound_classes(x).letter for x in letters)
    places = np.array([numbers.get(x, -1) for x in known])
    costs = np.where(np.minimum.outer(places, places) < 0, np.inf, chains[np.ix_(places, places)])
    plain = np.unique(letters, return_inverse=True)[1]
    distance = feature_distances(feature_matrix(list(letters)))
    costs = np.maximum(np.minimum(costs, OTHER_OUTCOME + distance / 3), 1) * (
        plain[:, None] != plain
    )
    every = sorted(set().union(*marks))
    has = np.array([[x in own for x in every] for own in marks], np.float32)
    costs += _MARK_LOST * has @ (1 - has).T + _MARK_GAINED * (1 - has) @ has.T
    if LOSS in sounds:
        lost = sounds.index(LOSS)
        costs[:, lost], costs[lost] = np.minimum(costs[:, lost], OTHER_OUTCOME), _FROM_NOTHING
        costs[lost, lost] = 0
    return costs.astype(np.float32)


def is_common(sound: str, outcome: str) -> bool:
    return bool(change_costs([sound, outcome])[0, 1] <= _COMMON)
