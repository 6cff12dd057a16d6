"""The words of a dataset, whatever format they came in."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from lingpy_em.errors import InputError, did_you_mean, some
from lingpy_em.features import features
from lingpy_em.limits import MAX_DISTINCT_SOUNDS, MAX_SOUNDS_IN_WORD, check_limit
from lingpy_em.sounds import pronounce
from lingpy_em.table import Table, clean, name_key

WordId = int | str


class Word(NamedTuple):
    id: WordId
    language: str
    concept: str
    #: In the user's spelling.
    segments: tuple[str, ...]

    @property
    def sounds(self) -> tuple[str, ...]:
        return pronounce(self.segments).sounds

    @property
    def spelling(self) -> str:
        return "".join(segment.rpartition("/")[2] for segment in self.segments)

    @property
    def usable(self) -> bool:
        """Whether there is anything to compare. Other words stay unjudged."""
        return bool(self.language and self.concept and self.sounds)

    @property
    def is_guess(self) -> bool:
        """Whether it is marked as a prediction, which must never count as a record."""
        return self.usable and self.segments[0].startswith("?")


class ExcludedWord(Word):
    """One of a language that the user wants left unjudged."""

    @property
    def usable(self) -> bool:
        return False


def languages_named(place: str, languages: Iterable[str], names: str | Iterable[str]) -> list[str]:
    """These of the languages, in whatever case they were typed."""
    known = sorted(set(languages) - {""})
    folded = {name.casefold(): name for name in known} | {name: name for name in known}
    several = isinstance(names, Iterable) and not isinstance(names, str)
    chosen = set()
    for name in map(clean, map(str, names if several else [names])):
        if not (found := folded.get(name) or folded.get(name.casefold())):
            raise InputError(f"{place}: no words of a language {name!r}{did_you_mean(name, known)}")
        chosen.add(found)
    return sorted(chosen)


class Part(NamedTuple):
    """A stretch of a word's segments, and the cognate set that it is in."""

    label: str
    start: int
    stop: int
    #: Whether its id was negative.
    loan: bool = False


class Columns(NamedTuple):
    """Which column of the table gave what."""

    id: int | None
    language: int
    concept: int
    segments: int | None
    form: int | None


@dataclass(frozen=True, repr=False)
class Lexicon:
    """One word for each row of the table, in the table's order."""

    words: list[Word]
    #: The experts' cognate set for each word, or "". It holds within the word's concept.
    judgements: list[str]
    #: The experts' partial sets of each word, where they gave any; unjudged parts have no label.
    parts: list[tuple[Part, ...]]
    loans: list[bool]
    table: Table
    columns: Columns
    #: The metadata file, where the words come from a CLDF dataset that has one.
    cldf_metadata: Path | None = None
    #: What the user should know of how the file was read, a sentence each.
    notes: list[str] = field(default_factory=list)
    #: The options that decided what its words are, for the record of a run's settings.
    reading: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._check_ids()
        cells = Counter((word.language, word.concept) for word in self.words if word.usable)
        self._check_sounds()
        self._check_comparable(cells)

    def __repr__(self) -> str:
        return f"<Lexicon of {len(self.words)} words from {self.table.name}>"

    @property
    def in_ipa(self) -> bool:
        return self.reading.keys().isdisjoint(("asjp", "profile"))

    def without(self, languages: str | Iterable[str]) -> "Lexicon":
        """With these languages' words kept for the output, but neither compared nor judged."""
        if not (
            names := languages_named(self.table.name, (w.language for w in self.words), languages)
        ):
            return self
        out = [word.language in names for word in self.words]
        return replace(
            self,
            words=[ExcludedWord(*w) if x else w for w, x in zip(self.words, out, strict=True)],
            judgements=["" if x else j for j, x in zip(self.judgements, out, strict=True)],
            parts=[() if x else parts for parts, x in zip(self.parts, out, strict=True)],
            notes=[*self.notes, f"Languages left unjudged, as asked: {some(names)}"],
            reading=self.reading | {"exclude_language": names},
        )

    def is_loan(self, row: int, part: Part) -> bool:
        """Whether any mark, of the word or of a morpheme within this part, says so."""
        within = (p for p in self.parts[row] if p.start < part.stop and part.start < p.stop)
        return self.loans[row] or part.loan or any(p.loan for p in within)

    def files(self) -> list[Path]:
        """Those that an output must not replace."""
        beside = self.cldf_metadata.parent.glob("*.csv") if self.cldf_metadata else []
        return [Path(self.table.name), *beside]

    def _check_ids(self) -> None:
        first_row: dict[WordId, int] = {}
        for row, word in enumerate(self.words):
            if first_row.setdefault(word.id, row) != row:
                earlier = self.table.row_numbers[first_row[word.id]]
                raise InputError(
                    f"{self.table.place(row)}: the id {word.id!r} is also that of row {earlier}; "
                    "give each word its own"
                )

    def _check_sounds(self) -> None:
        sounds = [word.sounds if word.usable else () for word in self.words]
        if sounds:
            row = max(range(len(sounds)), key=lambda row: len(sounds[row]))
            check_limit(
                self.table.place(row), len(sounds[row]), "sounds in a word", MAX_SOUNDS_IN_WORD
            )
        distinct = len({sound for word in sounds for sound in word})
        check_limit(self.table.name, distinct, "different sounds", MAX_DISTINCT_SOUNDS)

    def _check_comparable(self, cells: Counter[tuple[str, str]]) -> None:
        languages = {language for language, _ in cells}
        if not languages:
            problem = "no usable form: no row has a language, a concept and a transcription"
        elif len(languages) == 1:
            problem = f"only one language ({languages.pop()!r}) has forms; it takes two to compare"
        elif len(cells) == len({concept for _, concept in cells}):
            problem = "no concept has forms in two languages, so there is nothing to compare"
        else:
            return
        nameless = (
            i for i, w in enumerate(self.words) if w.sounds and not (w.language and w.concept)
        )
        if rows := self.table.numbers_of(nameless):
            problem += f"; fill in the language and concept of rows {some(rows, 3)}"
        raise InputError(f"{self.table.name}: {problem}")

    def problems(self) -> list[str]:
        """What the user should know of the data, a sentence each."""
        asked = {i: w for i, w in enumerate(self.words) if not isinstance(w, ExcludedWord)}
        unusable = self.table.numbers_of(i for i, word in asked.items() if not word.usable)
        spoken = {i: pronounce(word.segments) for i, word in asked.items()}
        unread = {segment for word in spoken.values() for segment in word.unread}
        sounds = {sound for word in spoken.values() for sound in word.sounds}
        foreign = {sound for sound in sounds if features(sound) is None}
        damaged = self.table.numbers_of(
            i for i, w in spoken.items() if w.sounds and "?" in w.unread
        )
        twins = []
        for names in ({w.language for w in self.words}, {w.concept for w in self.words}):
            spellings = Counter(map(name_key, names))
            twins += [name for name in names if spellings[name_key(name)] > 1]
        findings = {
            "Rows of the file left unjudged (no language, concept or sound)": unusable,
            "Symbols ignored": sorted(unread),
            "Rows with ? in a word (a prediction, or not saved as 'CSV UTF-8'?)": damaged,
            "Letters that are not IPA, and so resemble no other sound": sorted(foreign),
            "Names that differ only in case or a stop, and were kept apart": sorted(twins),
        }
        return self.notes + [f"{what}: {some(items)}" for what, items in findings.items() if items]
