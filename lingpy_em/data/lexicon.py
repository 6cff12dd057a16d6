"""The words of a dataset, and what it says of their cognate sets, whatever format it came in."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from lingpy_em.data.analysis import Analysis, SetId
from lingpy_em.data.completion import completed
from lingpy_em.data.languages import LanguageNames
from lingpy_em.data.own_sets import Labels, OwnSets
from lingpy_em.data.reading import ColumnRole, Reading
from lingpy_em.data.set_ids import UsedIds
from lingpy_em.data.sources import Joining
from lingpy_em.data.table import Table, name_key
from lingpy_em.data.word import ExcludedWord, Span, Word, WordId, has_concepts
from lingpy_em.phonetics.features import features
from lingpy_em.phonetics.sounds import pronounce
from lingpy_em.support.errors import InputError, Misreading, some
from lingpy_em.support.limits import MAX_DISTINCT_SOUNDS, MAX_SOUNDS_IN_WORD, check_limit

#: Of whole words, and of morphemes. `partial` picks one.
ByKind = tuple[Analysis, Analysis]


class Cause(Enum):
    """Why a row is not compared."""

    EXCLUDED = "excluded"
    NO_WORD = "no word"
    SPELLING = "only a spelling"
    NO_SOUND = "no sound"
    NO_LANGUAGE = "no language"
    NO_CONCEPT = "no concept"


class Given(NamedTuple):
    """The sets that the linguist brought along, in a column or a table of their own."""

    sets: ByKind
    #: Whether a word's set is only made of the ids of its morphemes.
    of_morphemes: bool = False
    #: For either kind of detection, why it cannot keep them as known; or nothing.
    objections: tuple[str, str] = ("", "")
    #: The header of the column with the sets of whole words, even if it is empty.
    column: str = ""
    #: Whether there is any id at all, also one that fits no word that is compared.
    filled: bool = False
    #: Whether the ids start anew for each concept, if the user has said so or denied it.
    per_concept: bool | None = None


class OwnCells(NamedTuple):
    """What the linguist's own columns said of a word when we wrote an output."""

    sets: tuple[Labels, Labels] = None, None
    #: This is a fingerprint of the cell under ALIGNMENT.
    alignment: str = ""


class Output(NamedTuple):
    """What an output of ours holds besides its input."""

    #: As we wrote it.
    written: Analysis
    #: As the linguist has left it. Of the kind that was not written, only their own work is kept.
    sets: ByKind
    #: For each word, its text under CHECKED, and whether that checks its concept or set.
    marks: Sequence[tuple[str, bool]]
    #: Whether our sets stand under COGID or COGIDS.
    in_cogid: bool
    #: Whether the run kept the linguist's own sets as known.
    kept_known: bool
    used: UsedIds = UsedIds()
    #: The languages that the run left unjudged, as it was asked to.
    excluded: frozenset[str] = frozenset()
    #: It has an item for each word, if `sets` were reconciled with the linguist's own at reading.
    own_cells: Sequence[OwnCells] = ()
    #: The linguist's own ids of these words have a minus, but a later correction has removed it.
    no_loans: frozenset[int] = frozenset()
    #: For either kind, these tell a set from one that has the same id in another output.
    birthmarks: tuple[Mapping[SetId, str], Mapping[SetId, str]] = {}, {}
    #: If the editor has saved it: each word's cell with the number of the last step.
    steps: Sequence[str] = ()


class Columns(NamedTuple):
    """Which column of the table gave what."""

    id: int | None
    language: int
    concept: int
    segments: int | None
    form: int | None


@dataclass(frozen=True, repr=False)
class Lexicon:
    """The words of a dataset, as they were read.

    You get it from `read`, and can pass it to any function that takes a source.

    Attributes
    ----------
    words : list of Word
        One word for each row of the table, in the same order.
    """

    words: list[Word]
    given: Given
    #: If the dataset is one of our outputs.
    output: Output | None
    table: Table
    columns: Columns
    #: For each word, the `Transcription.name` by which we cut it; empty if it came in segments.
    transcriptions: Sequence[str]
    languages: LanguageNames
    #: The words that have a spelling, but no sounds, in a list where others do.
    spelt: frozenset[int] = frozenset()
    roles: Sequence[ColumnRole] = ()
    #: The metadata file, where the words come from a CLDF dataset that has one.
    cldf_metadata: Path | None = None
    #: What the user should know of how the file was read, a sentence each.
    notes: list[str] = field(default_factory=list)
    #: The options that decided what its words are, for the record of a run's settings.
    settings: dict[str, Any] = field(default_factory=dict)
    #: The family of each language that has a known one.
    families: Mapping[str, str] = field(default_factory=dict)
    #: The words that the linguist has marked as no loans.
    inherited: frozenset[int] = frozenset()
    #: Of an output's files when they were read, and whether they were sealed as free of edits.
    checksum: str = ""
    unedited: bool = False
    #: The words whose form a decision has mended; and CLDF's method for each decided loan.
    mended: frozenset[int] = frozenset()
    decided_loans: Mapping[int, str] = field(default_factory=dict)
    has_new_notes: bool = False
    #: How each of its tables was read. CLDF and our outputs need no reading.
    readings: Sequence[Reading] = ()
    #: If it was joined from several sources.
    joining: Joining | None = None
    #: For the words of a dictionary, the name of the entry of which each is one sense.
    entries: Mapping[int, str] = field(default_factory=dict)
    #: For each of its sources, how that asks to be cited; or nothing.
    citations: Sequence[str] = ("",)

    def __repr__(self) -> str:
        return f"<Lexicon of {len(self.words)} words from {self.table.name}>"

    @cached_property
    def has_concepts(self) -> bool:
        return has_concepts(self.words)

    def row_of(self, word_id: WordId) -> int:
        rows = (n for n, word in enumerate(self.words) if str(word.id) == str(word_id))
        if (row := next(rows, None)) is None:
            raise InputError(f"{self.table.name}: no word has the id {word_id!r}")
        return row

    def entry_of(self, row: int) -> tuple:
        """Give a key that all senses of one entry share, and so does a word that is given twice."""
        word = self.words[row]
        return word.language, word.segments, self.entries.get(row, (word.concept,))

    @cached_property
    def senses(self) -> dict[int, list[int]]:
        """For the row of each sense, those of its whole entry, if that has several."""
        entries = defaultdict(list)
        for row in self.entries:
            entries[self.entry_of(row)].append(row)
        return {row: rows for rows in entries.values() if rows[1:] for row in rows}

    @property
    def in_ipa(self) -> bool:
        return self.settings.keys().isdisjoint(("asjp", "profile"))

    @property
    def partial(self) -> bool:
        """Whether the sets that the dataset is about are those of morphemes."""
        if self.output and (
            self.output.in_cogid or self.output.kept_known or not self.given.filled
        ):
            return self.output.written.partial
        return self.given.of_morphemes

    @property
    def across_meanings(self) -> bool:
        """Whether it is an output that was made so."""
        return bool(self.output and self.output.written.across_meanings)

    @property
    def edited(self) -> bool:
        """Whether it is an output of ours that may hold anyone's edits."""
        is_file = bool(self.checksum)
        return bool(self.output and not self.unedited and (is_file or self.output.used.ranges))

    def as_written(self) -> "Lexicon":
        """For work with an output's sets as they stand. If it was made as one family, it is one."""
        if not (self.output and self.output.written.settings.get("one_family")):
            return self
        families = dict.fromkeys(self.languages.names, "")
        return replace(self, families=families, settings=self.settings | {"one_family": True})

    def analysis(self, partial: bool = False) -> Analysis:
        """Give all that the dataset says: the linguist's sets and corrections, and our guesses."""
        given = self.given.sets[partial]
        if self.output and (denied := self.output.no_loans):
            given = given.revised(lambda row, m: m._replace(loan=m.loan and row not in denied))
        ours = self.ours(partial)
        return replace(completed(given, ours), loans=ours.loans)

    def ours(self, partial: bool = False) -> Analysis:
        """Give the sets of an earlier run with the linguist's corrections, without their own."""
        sets = self.output.sets[partial] if self.output else Analysis.empty(self.words, partial)
        # Without a record of the own column, nothing shows that a correction is the later one.
        if self.output and not self.output.own_cells and self.given.sets[partial]:
            sets = OwnSets(self.given.sets[partial], (), sets.across_meanings).in_charge_of(sets)
        last_id = max(analysis.last_id for analysis in (sets, *self.given.sets))
        return replace(sets, loans=self.loans(), retired=last_id)

    def judgements(self, partial: bool = False) -> Analysis:
        """The linguist's alone, to score against."""
        return self.analysis(partial).revised(
            lambda row, m: (
                m
                if m.origin.is_linguists and not isinstance(self.words[row], ExcludedWord)
                else None
            )
        )

    def loans(self) -> dict[int, list[Span]]:
        """Give the stretches that are marked as loans. A mark holds whichever sets are used."""
        return dict(self._loans)

    @cached_property
    def _loans(self) -> dict[int, list[Span]]:
        loans = {row: list(spans) for row, spans in self.given.sets[False].loans.items()}
        denied, ours = (self.output.no_loans, self.output.sets) if self.output else ((), ())
        own = (item for analysis in self.given.sets for item in analysis if item[0] not in denied)
        for row, membership in chain(own, *ours):
            if membership.loan:
                loans.setdefault(row, []).append(membership.span)
        return loans

    def files(self) -> list[Path]:
        """Those that an output must not replace."""
        if self.joining:
            return list(self.joining.files)
        if not (metadata := self.cldf_metadata):
            return [Path(self.table.name)]
        return [Path(self.table.name), metadata, *metadata.parent.glob("*.csv")]

    def checked(self) -> "Lexicon":
        """Give this same list, unless it is of no use. Every reader ends with this.

        A single language is of use, since it can be joined with another source. So are
        dictionaries without a gloss in common.
        """
        self._check_ids()
        self._check_sounds()
        self.check_comparable(may_be_alone=True, any_glosses=True)
        return self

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

    def check_comparable(self, may_be_alone: bool = False, any_glosses: bool = False) -> None:
        cells = {(word.language, word.concept) for word in self.words if word.usable}
        languages = {language for language, _ in cells}
        nameless = [
            i for i, w in enumerate(self.words) if w.sounds and not (w.language and w.concept)
        ]
        # A dictionary may have entries without a gloss, but none of another language.
        spoken = languages | {self.words[i].language for i in nameless}
        if may_be_alone and len(languages) == len(spoken) == 1:
            return
        if not languages:
            problem = "no usable form: no row has a language, a concept and a transcription"
        elif len(languages) == 1:
            problem = f"only one language ({min(languages)!r}) has forms; it takes two to compare"
        elif any_glosses or self.across_meanings or len(cells) > len({x for _, x in cells}):
            return
        else:
            raise InputError(
                f"{self.table.name}: no concept has forms in two languages, so there is nothing "
                "to compare; to compare words with any glosses, add --across-meanings"
            )
        if rows := self.table.numbers_of(nameless):
            raise Misreading(
                f"{self.table.name}: {problem}, and rows {some(rows, 3)} have no language or"
                " concept",
                {"fill_down": True},
                otherwise="or fill them in, if an empty cell does not mean the one above",
                advice="fill them in",
            )
        raise InputError(f"{self.table.name}: {problem}")

    def left_out(self) -> dict[Cause, list[int]]:
        """The numbers of the words that are not compared."""
        found = defaultdict(list)
        for row, word in enumerate(self.words):
            if not word.usable:
                applies = {
                    Cause.EXCLUDED: isinstance(word, ExcludedWord),
                    Cause.SPELLING: row in self.spelt,
                    Cause.NO_WORD: not word.segments,
                    Cause.NO_LANGUAGE: not word.language,
                    Cause.NO_CONCEPT: not word.concept,
                    Cause.NO_SOUND: True,
                }
                found[next(cause for cause, yes in applies.items() if yes)].append(row)
        return dict(found)

    def _on_left_out(self) -> dict[str, list[str]]:
        """A gap is no problem, unless a language has nothing else."""
        rows = defaultdict(list, self.left_out())
        spelt = Counter(self.words[row].language for row in rows[Cause.SPELLING])
        silent = {self.words[row].language for row in rows[Cause.NO_WORD]} - {"", *spelt}
        silent -= {word.language for word in self.words if word.segments}
        nameless = sorted(rows[Cause.NO_LANGUAGE] + rows[Cause.NO_CONCEPT])
        return {
            "Words left unjudged, since they have only a spelling (if it is IPA, add --ipa)": [
                f"{language} ({number:,})" for language, number in sorted(spelt.items())
            ],
            "Languages without any word": sorted(silent),
            "Rows left unjudged, without a language or concept (for the one above, add "
            "--fill-down)": self.table.numbers_of(nameless),
            "Rows with a word that has no sound, and is left unjudged": (
                self.table.numbers_of(rows[Cause.NO_SOUND])
            ),
        }

    def problems(self) -> list[str]:
        """List what you should know about the data and how it was read, one sentence each."""
        asked = {i: w for i, w in enumerate(self.words) if not isinstance(w, ExcludedWord)}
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
        findings = self._on_left_out() | {
            "Symbols ignored": sorted(unread),
            "Rows with ? in a word (a prediction, or not saved as 'CSV UTF-8'?)": damaged,
            "Letters that are not IPA, and so resemble no other sound": sorted(foreign),
            "Names that differ only in case or a stop, and were kept apart": sorted(twins),
        }
        return self.notes + [f"{what}: {some(items)}" for what, items in findings.items() if items]
