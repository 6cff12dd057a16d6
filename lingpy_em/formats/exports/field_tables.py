"""Writing `lingpy-em fill`'s lists, for a spreadsheet.

No column has a name under which forms are read, and each predicted form begins with `?`, so that
neither a program nor a person takes it for a recorded one.
"""

from collections import defaultdict

from lingpy_em.align.correspondences import LOSS
from lingpy_em.data.word import Word
from lingpy_em.formats.exports.pattern_table import glossed, reflex_texts, spelt
from lingpy_em.phonetics.form import Form
from lingpy_em.reflex.field_list import PredictedSound, Prediction, ReflexCount, Surprise

PREDICTIONS = (
    "LANGUAGE", "CONCEPT", "PREDICTED", "PROBABILITY", "PRESENCE", "STATUS", "RECORDED", "SIMILAR",
    "ALTERNATIVES", "BASED_ON", "CORRESPONDENCES", "SET",
)  # fmt: skip
SURPRISES = (
    "LANGUAGE", "CONCEPT", "RECORDED", "SURPRISE", "KIND", "PREDICTED", "PROBABILITY",
    "DIFFERENCES", "BASED_ON", "SET", "WORD_ID",
)  # fmt: skip


def prediction_cells(row: Prediction) -> list[str]:
    status = "has another word" if row.recorded else "not recorded"
    status = "recorded, but not in the set" if row.is_recorded else status
    alternatives: dict[str, float] = defaultdict(float)
    for form, probability in row.alternatives:  # two segmentations can look the same
        alternatives[_predicted(form)] += probability
    alternatives.pop(_predicted(row.form), None)
    return [
        row.language,
        "; ".join(row.concepts),
        _predicted(row.form),
        f"{row.probability:.2f}",
        f"{row.presence:.2f}",
        status + (" (morpheme)" if row.is_morpheme else ""),
        "; ".join(word.spelling for word in row.recorded),
        _glossed(row.similar) if row.similar else "",
        "; ".join(f"{form} {p:.2f}" for form, p in alternatives.items() if p >= 0.005),
        "; ".join(glossed(member, row.concepts) for member in row.based_on),
        " | ".join(map(_reasons, row.sounds)),
        row.set_id,
    ]


def surprise_cells(row: Surprise) -> list[str]:
    word = row.member.word
    return [
        word.language,
        word.concept,
        "".join(row.member.form),
        f"{row.bits:.1f}",
        row.kind,
        _predicted(row.expected),
        f"{row.probability:.2f}",
        "; ".join(f"{spelt(seen)} for {spelt(due)}" for seen, due in row.departures),
        "; ".join(reflex_texts(row.based_on)),
        row.set_id,
        str(word.id),
    ]


def _predicted(form: Form) -> str:
    return "?" + "".join(form)


def _glossed(word: Word) -> str:
    return f"{word.spelling} ‘{word.concept}’"


def _reasons(sound: PredictedSound) -> str:
    def counts(count: ReflexCount) -> str:
        part = f" for {count.reflex}" if len(sound.segments) > 1 else ""
        return f"{count.agreeing} of {count.total}{part}" if count.total else "no example"

    witnesses = (f"{x.language} {x.segment or LOSS} ({counts(x)})" for x in sound.correspondences)
    return f"{spelt(sound.segments)} ← {', '.join(witnesses) or 'no example'}"
