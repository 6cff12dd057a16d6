"""Writing `lingpy-em fill`'s lists, for a spreadsheet.

No column has a name under which forms are read, and each predicted form begins with `?`, so that
neither a program nor a person takes it for a recorded one.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path

from lingpy_em.align.correspondences import LOSS
from lingpy_em.data.analysis import Member
from lingpy_em.data.word import Word
from lingpy_em.formats.tables.spreadsheet import sheet_bytes
from lingpy_em.phonetics.form import Form
from lingpy_em.reflex.field_list import PredictedSound, Prediction, ReflexCount, Surprise
from lingpy_em.support.files import staged

PREDICTIONS = (
    "LANGUAGE", "CONCEPT", "PREDICTED", "PROBABILITY", "PRESENCE", "STATUS", "RECORDED", "SIMILAR",
    "ALTERNATIVES", "BASED_ON", "CORRESPONDENCES", "SET",
)  # fmt: skip
SURPRISES = (
    "LANGUAGE", "CONCEPT", "RECORDED", "SURPRISE", "KIND", "PREDICTED", "PROBABILITY",
    "DIFFERENCES", "BASED_ON", "SET", "WORD_ID",
)  # fmt: skip


def write_predictions(path: Path, predictions: Iterable[Prediction]) -> None:
    _write(path, PREDICTIONS, map(_prediction_cells, predictions))


def write_surprises(path: Path, surprises: Iterable[Surprise]) -> None:
    _write(path, SURPRISES, map(_surprise_cells, surprises))


def _prediction_cells(found: Prediction) -> list[str]:
    status = "has another word" if found.recorded else "not recorded"
    status = "recorded, but not in the set" if found.is_recorded else status
    alternatives: dict[str, float] = defaultdict(float)
    for form, probability in found.alternatives:  # two segmentations can look the same
        alternatives[_predicted(form)] += probability
    alternatives.pop(_predicted(found.form), None)
    return [
        found.language,
        "; ".join(found.concepts),
        _predicted(found.form),
        f"{found.probability:.2f}",
        f"{found.presence:.2f}",
        status + (" (morpheme)" if found.is_morpheme else ""),
        "; ".join(word.spelling for word in found.recorded),
        _glossed(found.similar) if found.similar else "",
        "; ".join(f"{form} {p:.2f}" for form, p in alternatives.items() if p >= 0.005),
        _sources(found.based_on),
        " | ".join(map(_reasons, found.sounds)),
        found.set_id,
    ]


def _surprise_cells(found: Surprise) -> list[str]:
    word = found.member.word
    return [
        word.language,
        word.concept,
        "".join(found.member.form),
        f"{found.bits:.1f}",
        found.kind,
        _predicted(found.expected),
        f"{found.probability:.2f}",
        "; ".join(f"{_sounds(seen)} for {_sounds(due)}" for seen, due in found.departures),
        _sources(found.based_on),
        found.set_id,
        str(word.id),
    ]


def _predicted(form: Form) -> str:
    return "?" + "".join(form)


def _sounds(form: Form) -> str:
    return "".join(form) or LOSS


def _glossed(word: Word) -> str:
    return f"{word.spelling} ‘{word.concept}’"


def _sources(members: Iterable[Member]) -> str:
    return "; ".join(map(_source, members))


@lru_cache(maxsize=2**16)
def _source(member: Member) -> str:
    return f"{member.word.language} {''.join(member.form)}"


def _reasons(sound: PredictedSound) -> str:
    def counts(found: ReflexCount) -> str:
        part = f" for {found.reflex}" if len(sound.segments) > 1 else ""
        return f"{found.agreeing} of {found.total}{part}" if found.total else "no example"

    witnesses = (f"{x.language} {x.segment or LOSS} ({counts(x)})" for x in sound.correspondences)
    return f"{_sounds(sound.segments)} ← {', '.join(witnesses) or 'no example'}"


def _write(path: Path, header: Sequence[str], rows: Iterable[list[str]]) -> None:
    with staged(path) as new:
        new.write_bytes(sheet_bytes(path, header, rows))
