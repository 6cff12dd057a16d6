"""One long table from the lists of several sources. It is then read as any other table is."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, count, islice
from pathlib import Path
from typing import NamedTuple

from lingpy_em.data.analysis import Analysis, Membership, SetId, id_order, label_of, set_id_of
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.sources import (
    BY_GLOSS,
    BY_ID,
    BY_USER,
    DOUBTFUL,
    GLOSS_THERE,
    ID_THERE,
    SOURCE,
    ConceptMatch,
    Joining,
)
from lingpy_em.data.table import ORIGINAL, Table, header_key, name_key
from lingpy_em.data.word import Word
from lingpy_em.formats.columns import headers
from lingpy_em.formats.columns.judgements import morpheme_ids, with_unique_ids
from lingpy_em.formats.columns.loans import IS_INHERITED, IS_LOAN
from lingpy_em.formats.columns.own_columns import SEGMENTED, STAMP
from lingpy_em.formats.exports.glottolog import languages_by_code
from lingpy_em.formats.sources.dictionaries import (
    UNMATCHED_NOTE,
    are_dictionaries,
    are_too_long,
    with_kinds_apart,
)
from lingpy_em.formats.sources.match_table import read_matches
from lingpy_em.formats.sources.matching import match_concepts
from lingpy_em.formats.sources.meanings import part_of_speech
from lingpy_em.formats.tables.cells import written_forms
from lingpy_em.formats.wordlists.options import PER_LIST, Options, as_names, as_typed
from lingpy_em.formats.wordlists.reader import from_table
from lingpy_em.support.errors import InputError, counted, did_you_mean, some
from lingpy_em.support.files import file_errors
from lingpy_em.support.names import UniqueNames

_LANGUAGE, _CONCEPT, _GLOTTOCODE = headers.LANGUAGE[0], headers.CONCEPT[0], "GLOTTOCODE"
#: A column of a source under one of these headers would be read in place of the joined one.
_RIVALS = (
    *headers.ID, _LANGUAGE, _CONCEPT, *headers.TRANSCRIPTIONS, headers.FORM[0], *headers.SETS,
    *headers.LOAN, *headers.FAMILY, headers.DOUBT, *headers.CONCEPTICON, *headers.ENTRY,
)  # fmt: skip
_SHOWN = 8
Memberships = Sequence[tuple[Membership, ...]]
#: By whether they are of morphemes, and by file.
_Sets = Mapping[bool, Mapping[str, Memberships]]


class SourceFile(NamedTuple):
    """One file among the sources."""

    name: str
    lexicon: Lexicon
    #: The name of the whole source, which is a folder if that has a file for each language.
    source: str


def join(members: Sequence[SourceFile], name: str, options: Options, across: bool) -> Lexicon:
    """The order in which they were named has no bearing on the result."""
    members = sorted(members, key=lambda x: (-len(x.lexicon.words), x.name))
    as_lists = [x._replace(lexicon=with_kinds_apart(x.lexicon)) for x in members]
    glosses, given = {x.name: _concepticon(x.lexicon) for x in as_lists}, {}
    if options.concepts is not None:
        with file_errors(options.concepts, "read"):
            given = read_matches(Path(options.concepts).expanduser(), glosses)
    is_asked, matches = options.concepts is not None, []
    if is_asked or not are_too_long(glosses):
        matches = match_concepts(glosses, given, _parts_of_speech(as_lists))
    if is_asked or not are_dictionaries({x.name: x.lexicon for x in as_lists}, matches, across):
        members, concepts = as_lists, {(x.source, x.gloss): x.concept for x in matches}
        on_glosses = list(_on_matches(matches, members[0].name))
    else:
        concepts = {(x.name, w.concept): w.concept for x in members for w in x.lexicon.words}
        on_glosses = [UNMATCHED_NOTE]
    languages, on_languages = _languages(members, as_names(options.join))
    sets = {kind: _sets(members, concepts, kind) for kind in (False, True)}
    numbers, columns = _set_numbers(members, sets), []
    for member in members:
        words, own = member.lexicon.words, glosses[member.name]
        columns.append(
            {
                _LANGUAGE: [languages.get((member.name, x.language), "") for x in words],
                _CONCEPT: [concepts.get((member.name, x.concept), "") for x in words],
                **_words(member, sets, numbers),
                headers.CONCEPTICON[0]: [own.get(x.concept, "") for x in words],
            }
        )
        columns[-1] |= _other_columns(member.lexicon, columns[-1])
    table = _table(name, members, columns)
    excluded = [
        languages[x.name, name]
        for x in members
        for name in x.lexicon.settings.get("exclude_language", ())
    ]
    said = {
        "exclude_language": [*as_names(options.exclude_language), *excluded],
        "one_family": options.one_family,
    }
    lexicon = from_table(
        table, Options(language_column=_LANGUAGE, set_ids=PER_LIST).with_more(said)
    )
    corrected = any(x.lexicon.ours(kind).judged() for x in members for kind in (False, True))
    notes = [*_on_sources(members), *on_glosses, *on_languages]
    rivals = _on_rival_sets(members, sets, concepts)
    files = [file for x in members for file in x.lexicon.files()]
    return replace(
        lexicon,
        notes=[*notes, *rivals, *_notes_of(members)],
        readings=[reading for x in members for reading in x.lexicon.readings],
        joining=Joining(matches, files, corrected, bool(rivals)),
        citations=sorted({text for x in members for text in x.lexicon.citations}),
    )


def _concepticon(lexicon: Lexicon) -> dict[str, str]:
    """For each concept, its id in Concepticon, or nothing."""
    found = dict.fromkeys((word.concept for word in lexicon.words if word.concept), "")
    if (at := lexicon.table.column(headers.CONCEPTICON)) is not None:
        cells = {
            (w.concept, row[at].strip())
            for w, row in zip(lexicon.words, lexicon.table.rows, strict=True)
        }
        found |= {x: key for x, key in sorted(cells) if x and key.isdecimal() and key != "0"}
    if lexicon.cldf_metadata:
        from lingpy_em.formats.cldf.reader import concepticon_ids  # pycldf is slow to import

        found |= {x: key for x, key in concepticon_ids(lexicon.cldf_metadata).items() if x in found}
    return found


def _parts_of_speech(members: Sequence[SourceFile]) -> dict[tuple[str, str], str]:
    """For each file's gloss, the one that a column gives to all its words."""
    found = defaultdict[tuple[str, str], set[str]](set)
    for name, lexicon, _ in members:
        if (at := lexicon.table.column(headers.PART_OF_SPEECH)) is not None:
            for word, row in zip(lexicon.words, lexicon.table.rows, strict=True):
                found[name, word.concept] |= {part_of_speech(row[at])} - {""}
    return {key: min(own) for key, own in found.items() if len(own) == 1}


def _languages(
    members: Sequence[SourceFile], joined: Sequence[str]
) -> tuple[dict[tuple[str, str], str], list[str]]:
    """For each file's language, its name in the joined list; and notes."""
    owners = defaultdict(list)
    for member in members:
        for language in member.lexicon.languages.names:
            owners[name_key(language)].append((member.name, language))
    twice = {key: own for key, own in owners.items() if len({file for file, _ in own}) > 1}
    for language in joined:
        if name_key(language) not in twice:
            hint = did_you_mean(language, (own[0][1] for own in twice.values()))
            raise InputError(f"--join: no two sources have a language {language!r}{hint}")
    names, apart = {pair: pair[1] for own in owners.values() for pair in own}, []
    for key, own in sorted(twice.items()):
        if key in map(name_key, joined):
            names |= dict.fromkeys(own, own[0][1])
        else:
            names |= {(file, x): f"{x} ({Path(file).stem})" for file, x in own}
            if len({names[pair] for pair in own}) < len(own):
                names |= {(file, x): f"{x} ({file})" for file, x in own}
            apart.append(own[0][1])
    note = "Languages that are in several sources, and were kept apart (to make one of them, add"
    return names, [f"{note} {as_typed({'join': apart[0]})}): {some(apart)}"] if apart else []


def _sets(
    members: Sequence[SourceFile], concepts: Mapping[tuple[str, str], str], kind: bool
) -> dict[str, Memberships]:
    """For each file. A folder's ids are settled once for all, with the matched concepts."""
    found = {x.name: x.lexicon.judgements(kind).memberships for x in members}
    for source in {x.source for x in members if x.source != x.name}:
        own = [x for x in members if x.source == source]
        words = [
            word._replace(concept=concepts.get((x.name, word.concept), ""))
            for x in own
            for word in x.lexicon.words
        ]
        typed = Analysis(words, [sets for x in own for sets in found[x.name]], kind).revised(
            lambda _, m: m.with_ids(lambda key: set_id_of(label_of(key)))
        )
        said = {x.lexicon.given.per_concept for x in own} - {None}
        settled = iter(with_unique_ids(typed, said.pop() if len(said) == 1 else None).memberships)
        found |= {x.name: list(islice(settled, len(x.lexicon.words))) for x in own}
    return found


def _on_rival_sets(
    members: Sequence[SourceFile], sets: _Sets, concepts: Mapping[tuple[str, str], str]
) -> list[str]:
    sources = defaultdict[str, set[str]](set)
    for x in members:
        for word, *own in zip(
            x.lexicon.words, sets[False][x.name], sets[True][x.name], strict=True
        ):
            if any(own) and (concept := concepts.get((x.name, word.concept))):
                sources[concept].add(x.source)
    if not (shared := sorted(f"‘{concept}’" for concept, own in sources.items() if len(own) > 1)):
        return []
    return [
        f"Several sources have sets for {some(shared, 3)}, and nobody has compared those. "
        "So the sources' sets are used only if you ask for them, and then they stay apart."
    ]


def _set_numbers(members: Sequence[SourceFile], sets: _Sets) -> dict[tuple[str, bool, SetId], int]:
    """By source, kind and id. The first source that has sets keeps its numbers."""
    found: dict[tuple[str, bool, SetId], int] = {}
    for kind in False, True:
        ids = defaultdict[str, set[SetId]](set)
        for member in members:
            memberships = chain.from_iterable(sets[kind][member.name])
            ids[member.source].update(key for m in memberships for key in m.set_ids)
        first = next((source for source, own in ids.items() if own), "")
        kept = {key for key in ids[first] if isinstance(key, int)}
        found |= {(first, kind, key): key for key in kept}
        free = count(max(kept, default=0) + 1)
        for source, own in ids.items():
            for key in sorted(own, key=id_order):
                if (source, kind, key) not in found:
                    found[source, kind, key] = next(free)
    return found


def _words(
    member: SourceFile, sets: _Sets, numbers: Mapping[tuple[str, bool, SetId], int]
) -> dict[str, list[str]]:
    """What was read of each word, in the columns from which it is read again."""
    lexicon, words = member.lexicon, member.lexicon.words
    loans, table = lexicon.loans(), lexicon.table
    codes = {x: code for code, own in languages_by_code(lexicon).items() for x in own}

    def text(m: Membership, kind: bool) -> str:
        ids = (numbers[member.source, kind, key] for key in m.set_ids[: 1 if kind else None])
        return ", ".join(f"{'-' * m.loan}{number}{'?' * m.doubtful}" for number in ids)

    def by_morpheme(word: Word, own: Sequence[Membership]) -> str:
        return " ".join(morpheme_ids(word, {m.span: text(m, True) for m in own}))

    origins = {
        SOURCE: [member.source] * len(words),
        ID_THERE: [str(word.id) for word in words],
        GLOSS_THERE: [word.concept for word in words],
    }
    for name, cells in origins.items():  # a list that was joined before knows its own sources
        origins[name] = [old or new for old, new in zip(table.cells(name), cells, strict=True)]
    return {
        headers.FORM[0]: written_forms(lexicon),
        headers.SEGMENTS[0]: [" ".join(word.segments) for word in words],
        headers.SETS[0]: [text(own[0], False) if own else "" for own in sets[False][member.name]],
        headers.PARTIAL[0]: list(map(by_morpheme, words, sets[True][member.name])),
        headers.LOAN[0]: [
            IS_INHERITED
            if row in lexicon.inherited
            else (IS_LOAN if word.span in loans.get(row, ()) else "")
            for row, word in enumerate(words)
        ],
        headers.FAMILY[0]: [lexicon.families.get(word.language, "") for word in words],
        _GLOTTOCODE: [codes.get(word.language, "") for word in words],
        **origins,
        headers.ENTRY[0]: [lexicon.entries.get(row, "") for row in range(len(words))],
    }


def _other_columns(lexicon: Lexicon, made: Mapping[str, list[str]]) -> dict[str, list[str]]:
    """No cell is lost. A column goes only if the joined table has the same already."""
    table, names, found = lexicon.table, UniqueNames(made), {}
    for at, name in enumerate(table.header):
        cells = [row[at] for row in table.rows]
        if at != lexicon.columns.id and cells not in made.values():
            is_rival = headers.is_among(name, _RIVALS, made) or headers.PHONETIC.fullmatch(name)
            found[names.add(ORIGINAL + name.upper() if is_rival else name)] = cells
    return found


def _table(name: str, members: Sequence[SourceFile], columns: list[dict[str, list[str]]]) -> Table:
    filled = {header_key(x): x for own in columns[::-1] for x, cells in own.items() if any(cells)}
    keys = [
        key for key in dict.fromkeys(header_key(x) for own in columns for x in own) if key in filled
    ]
    if all(x.lexicon.partial for x in members if x.lexicon.judgements(False)):
        keys = [
            key for key in keys if key != header_key(headers.SETS[0])
        ]  # they follow from COGIDS
    rows: list[list[str]] = []
    for member, own in zip(members, columns, strict=True):
        by_key, empty = {header_key(x): y for x, y in own.items()}, [""] * len(member.lexicon.words)
        rows += map(list, zip(*(by_key.get(key, empty) for key in keys), strict=True))
    lines = (line for x in members for line in x.lexicon.table.remarks)
    remarks = [line for line in lines if not line.startswith((STAMP, SEGMENTED))]
    numbers = [number for x in members for number in x.lexicon.table.row_numbers]
    files = [x.lexicon.table.name for x in members for _ in x.lexicon.words]
    return Table(name, [filled[key] for key in keys], rows, numbers, remarks, files=files)


def _on_sources(members: Sequence[SourceFile]) -> Iterator[str]:
    for source in dict.fromkeys(x.source for x in members):
        own = [x.lexicon for x in members if x.source == source]
        words = [word for lexicon in own for word in lexicon.words if word.usable]
        names = some(sorted({word.language for word in words}), _SHOWN)
        yield f"From {source}: {counted(len(words), 'word')} of {names}"
    alone = [x for x in members if x.name == x.source and len(x.lexicon.languages.names) == 1]
    if len(with_sets := [x.name for x in alone if x.lexicon.given.filled]) > 1:
        yield (
            f"The sets of {some(with_sets, 3)} stay apart; if their ids hold across these files, "
            "put them in one folder and name that"
        )


def _on_matches(matches: Sequence[ConceptMatch], first: str) -> Iterator[str]:
    uses = Counter(x.concept for x in matches)
    others = [x for x in matches if x.source != first]
    ways = Counter(x.how for x in others if uses[x.concept] > 1)
    counts = ", ".join(f"{ways[how]:,} {how}" for how in (BY_ID, BY_GLOSS, BY_USER) if ways[how])
    yield f"Glosses matched with those of another source: {counts or 'none'}"
    lists = {
        "Doubtful glosses, which were not matched": [x for x in others if x.how == DOUBTFUL],
        "Glosses without a match": [x for x in others if x.how != DOUBTFUL and uses[x.concept] < 2],
    }
    for what, found in lists.items():
        found.sort(key=lambda x: not x.near)
        texts = [f"‘{x.gloss}’" + (f" (near ‘{x.near[0]}’)" if x.near else "") for x in found]
        if found:
            yield f"{what} ({len(found):,}): {some(list(dict.fromkeys(texts)), _SHOWN)}"
    if any(x.how != BY_USER for found in lists.values() for x in found):
        yield (
            "To match them yourself, write the table with `inspect --concepts-output FILE`, "
            "correct it, and add --concepts FILE"
        )


def _notes_of(members: Sequence[SourceFile]) -> Iterator[str]:
    """A note that several files have stands once."""
    files = defaultdict(list)
    for member in members:
        for note in member.lexicon.notes:
            files[note].append(member.name)
    return (f"In {some(names, 2)}: {note}" for note, names in files.items())
