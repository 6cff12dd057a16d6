"""Whether a proposed reading is believable. No doubt is raised of what the user has said."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from lingpy_em.data import reading as roles
from lingpy_em.data.lexicon import Cause, Lexicon
from lingpy_em.data.table import Table
from lingpy_em.data.word import Word
from lingpy_em.formats.columns import headers
from lingpy_em.formats.columns.glosses import glossed_in
from lingpy_em.formats.columns.kinds import (
    CLEARLY,
    FEWEST,
    WITH_IPA,
    Kind,
    end_in_sets,
    kind_of,
    look_like_sets,
)
from lingpy_em.formats.columns.kinds import count_from_zero as from_zero
from lingpy_em.formats.sheets.blocks import Part
from lingpy_em.formats.sheets.grid import word_in
from lingpy_em.formats.sheets.likeness import RELATED, has_vowel, likeness, resemble
from lingpy_em.formats.tables.cells import most, written_forms
from lingpy_em.formats.tables.rows import Sheet, filled
from lingpy_em.formats.wordlists.options import (
    A_SET,
    AFTER_FORMS,
    STARLING,
    TRANSPOSED,
    UNJUDGED,
    WIDE,
    Options,
    as_typed,
)
from lingpy_em.phonetics.sounds import IPA_LETTER, pronounce, segment_ipa
from lingpy_em.support.errors import Misreading, some

#: A header that has these may have ISO codes, and not words.
_CODE_LENGTH = 3
#: Names of languages may have such letters too, so of them most must.
_NAMES_WITH_IPA = 0.5
#: Glosses resemble the words by chance, or as loans. Words of a relative do so much more.
_CLOSELY = 2 * RELATED
#: So many cells of a column show what it is; and no word has more characters.
_CELLS, _LETTERS = 200, 50
_NUMBERED = re.compile(r"[^\W\d]\s+\(?\d+\)?$")
_NEXT_BLOCK = 'write the reading with `inspect --output FILE`, and add a line "next block"'
_IF_WORDS = "if they are words, add --ipa, or --profile for a spelling"


def no_header(table: Table, cells: Sequence[str]) -> Misreading:
    number = table.header_number
    return Misreading(
        f"{table.name}, row {number}: {some(list(cells), 4)} seem to be words of the list, so the "
        "table has no header",
        advice="add a first row that names the columns, such as CONCEPT, DOCULECT and IPA; "
        f"if row {number} is the header, add --header-row {number}",
    )


def repeats_its_header(table: Table) -> bool:
    """A language's name stands in its column again, and in another row a concept's does."""
    again = ([at for at, x in enumerate(table.header) if x and row[at] == x] for row in table.rows)
    return len({found[0] for found in again if len(found) == 1}) > 1


def of_headings(sheet: Sheet) -> Iterator[Misreading]:
    """Whether each concept is a heading, with a row for each language below it."""
    rows = [(number, cells) for number, cells in sheet.records if filled(cells)]
    headings = {number: cells[0] for number, cells in rows if filled(cells) == 1 and cells[0]}
    if len(headings) < FEWEST or not glossed_in(headings.values()):
        return
    names = [cells[0] for _, cells in rows if filled(cells) > 1]
    uses = Counter(names)
    if most(names, lambda name: name and uses[name] > len(headings) / 2):
        yield Misreading(
            f"{sheet.name}, row {min(headings)}: the concepts seem to be headings above their "
            f"words ({some(list(headings.values()), 3)})",
            advice="give them a column of their own, and add a first row that names the columns, "
            "such as CONCEPT, DOCULECT and IPA; if only a concept's first row has it, add "
            "--fill-down",
        )


def of_header(part: Part, options: Options) -> Iterator[Misreading]:
    grid, table, names = part.grid, part.grid.table, [group.name for group in part.groups]
    place, corner = f"{table.name}, row {table.header_number}", grid.label(part.keys[0])
    if options.header_row is None and corner:
        are_plain = all(map(str.islower, names)) and any(x[_CODE_LENGTH:] for x in names)
        are_words = repeats_its_header(table) or most(names, IPA_LETTER.search, WITH_IPA)
        are_words |= not grid.transposed and are_plain and not glossed_in(names)
        if are_words and not headers.is_among(
            corner, headers.CONCEPT, headers.LANGUAGE, headers.SETS
        ):
            yield no_header(table, names)
    for number, cells in list(grid.below.items())[: options.header_row is None]:
        below = {cells[x.words].strip() for x in part.groups if x.words is not None} - {""}
        if number in part.block.numbers(roles.UNUSED) and len(below) == len(names):
            yield Misreading(
                f"{table.name}, row {number}: this row seems to be the header, not the one above",
                {"header_row": number},
                otherwise=f"if it is not, add --header-row {table.header_number}",
            )
    if len(names) == 1 and headers.is_among(names[0], headers.TRANSCRIPTIONS, headers.FORM):
        yield Misreading(
            f"{place}: {names[0]} is no {grid.group_noun}, but heads the only column of words",
            advice="leave out --layout, and name the other columns by --language-column and "
            "--concept-column",
        )
    if not names:
        yield Misreading(f"{place}: the table needs a column of {grid.key_role}, and one of words")
    lines, languages = ("rows", part.row_names()) if grid.transposed else ("columns", names)
    uses = Counter(map(str.casefold, filter(None, languages)))
    twice = [name for name in languages if uses[name.casefold()] > 1]
    if twice and not (grid.transposed and _are_synonyms(part, twice)):
        rows = f"{table.header_number}-{next(iter(grid.below), '')}"
        if grid.transposed:
            advice = f"rename one; if a second table begins there, {_NEXT_BLOCK}"
        elif corner and grid.upper.count(corner) > 1:
            advice = "if two tables stand side by side, move the second below the first"
        else:
            advice = f"rename one; if the header has two rows, add --header-row {rows}"
        yield Misreading(f"{place}: two {lines} are named {twice[0]!r}", advice=advice)


def _are_synonyms(part: Part, twice: list[str]) -> bool:
    """A language's further rows have words for fewer than half of the concepts."""
    full = Counter(
        name
        for name, row in zip(part.row_names(), part.grid.table.rows, strict=True)
        if most([word_in(row, group.words) for group in part.groups], bool)
    )
    return all(full[name] < 2 for name in twice)


def orientation(lexicon: Lexicon, by_words: bool = True) -> int:
    """1 if its languages and concepts look like what they are; -1 if like each other; or else 0."""
    concepts = {word.concept for word in lexicon.words}
    by_names = bool(glossed_in(concepts)) - _are_glosses(lexicon.languages.names)
    if by_names or not by_words:
        return by_names
    words = [word for word in lexicon.words if word.usable]
    concept, language = likeness(words, "concept"), likeness(words, "language")
    return (concept > max(RELATED, 2 * language)) - (language > max(RELATED, 2 * concept))


def _are_glosses(texts: Sequence[str]) -> bool:
    """A few may be so by chance, as are the dialects North, South, East, West and Central."""
    return len(set(texts)) > FEWEST and bool(glossed_in(texts))


def of_names(lexicon: Lexicon, options: Options, part: Part | None) -> Iterator[Misreading]:
    """Whether languages, concepts and words have taken each other's places."""
    if options.language_column or options.concept_column:
        return
    table, at = lexicon.table, lexicon.columns
    found = orientation(lexicon, by_words=part is not None)  # headers outweigh the words
    swapped = (
        f"{table.name}: languages and concepts seem to be swapped, since the languages would be "
        f"{some(lexicon.languages.names, 3)}"
    )
    if not part:
        language, concept = table.reference(at.language), table.reference(at.concept)
        if found < 0:
            remedy = {"language_column": [concept], "concept_column": [language]}
            yield Misreading(swapped, remedy, otherwise=_if_not(language_column=language))
        elif not found and at.form is not None and _are_glosses(written_forms(lexicon)):
            yield Misreading(
                f"{table.name}: words and glosses seem to be swapped, since the words would be "
                f"{some(list(dict.fromkeys(written_forms(lexicon)))[:3])}",
                {"concept_column": [table.reference(at.form)], "form_column": [concept]},
                otherwise=_if_not(concept_column=concept),
            )
        return
    grid, key = part.grid, part.keys[0]
    label, names = grid.label(key), grid.cells(key)
    # A corner may name either the rows or the columns, so it counts last.
    if (
        found or -headers.is_among(label, (headers.LANGUAGE, headers.CONCEPT)[grid.transposed])
    ) < 0:
        said = {f"{grid.row_noun}_column": grid.table.reference(key)}
        yield Misreading(
            swapped, {"layout": WIDE if grid.transposed else TRANSPOSED}, otherwise=_if_not(**said)
        )
    elif grid.kind(key) != Kind.GLOSSES and _are_words(lexicon, label, names, grid.transposed):
        yield Misreading(
            f"{table.name}: the column {grid.table.title(key)} seems to hold words, not "
            f"{grid.row_noun}s",
            advice=f"name the column of {grid.row_noun}s, by --{grid.row_noun}-column",
        )


def _if_not(**options: str) -> str:
    return f"if they are not, add {as_typed(options)}"


def _are_words(lexicon: Lexicon, label: str, names: list[str], are_languages: bool) -> bool:
    if most(names, IPA_LETTER.search, _NAMES_WITH_IPA if are_languages else WITH_IPA):
        return True
    if headers.is_among(label, headers.LANGUAGE, headers.CONCEPT, headers.CONTACT_LANGUAGES):
        return False
    if are_languages:
        return most(names, lambda x: x.islower() and x.isalpha() and x[_CODE_LENGTH:], CLEARLY)
    spoken = [(name, pronounce(segment_ipa(name[:_LETTERS])).sounds) for name in names[:_CELLS]]
    return resemble(spoken, lexicon.words, _CLOSELY)


def of_sets(
    lexicon: Lexicon, options: Options, parts: Sequence[Part], typed: Sequence[str]
) -> Iterator[Misreading]:
    """:param typed: For each word, its ids as the file has them."""
    if not any(typed) or options.set_ids == STARLING:
        return
    name, cells = (
        lexicon.table.name,
        [(w.concept, x) for w, x in zip(lexicon.words, typed, strict=True)],
    )
    columns = [x for part in parts for x in part.columns if x.role == roles.SETS]
    if not options.zero and "0" in typed and from_zero(cells):
        yield Misreading(
            f"{name}: the sets of each concept seem to be numbered from 0",
            {"zero": A_SET},
            otherwise=f"if 0 marks a word that is not judged, add --zero {UNJUDGED}",
        )
    elif parts and not (options.set_column or options.zero or look_like_sets(cells)):
        if any("cog" in x.header.lower() for x in columns):
            return
        letters, shown = (
            ",".join(dict.fromkeys(x.letter for x in columns)),
            sorted(set(typed) - {""}),
        )
        yield Misreading(
            f"{name}: the codes {f'in column {letters}' if columns else 'below the words'} "
            f"({some(shown[:3])}) do not look like the ids of cognate sets",
            *([{"exclude_column": [letters]}] if columns else []),
            otherwise="if they are sets or loans, name them by --set-column or --loan-column",
            advice="write the reading with `inspect --output FILE`, and check their role",
        )


def of_words(lexicon: Lexicon, options: Options, parts: Sequence[Part]) -> Iterator[Misreading]:
    """Of each "language" of codes, glosses, remarks or letters of another script."""
    wide = [part for part in parts if not part.grid.transposed]
    if options.ipa or (wide and options.language_column):
        return
    own = defaultdict(list)
    for row, word in enumerate(lexicon.words):
        if lexicon.transcriptions[row] and word.segments and type(word) is Word:
            own[word.language].append(row)
    forms, odd = written_forms(lexicon) if own else [], defaultdict(list)
    cells = [(lexicon.words[row].concept, forms[row]) for rows in own.values() for row in rows]
    if parts and not (options.set_ids or lexicon.given.filled) and end_in_sets(cells):
        yield Misreading(
            f"{lexicon.table.name}: the forms seem to end in the ids of their sets "
            f"({some([form for _, form in cells[:3]])})",
            {"set_ids": AFTER_FORMS},
            otherwise="if those are tones or remarks, add --ipa",
        )
        return
    for name, rows in own.items():
        if kind := _kind(lexicon, name, rows, forms, bool(parts)):
            odd[kind].append(name)
    columns = {x.name: p.grid.table.reference(x.columns[0]) for p in wide for x in p.groups}
    for kind, names in odd.items():
        shown = some(list(dict.fromkeys(forms[row] for row in own[names[0]]))[:3])
        problem = f"{lexicon.table.name}: the words of {some(names, 5)} seem to be {kind} ({shown})"
        if kind == _WITH_NUMBERS:
            advice = "move them to a column of their own; if they are tones, add --ipa"
            yield Misreading(problem, advice=advice)
        elif len(names) == len(own):
            yield Misreading(problem, advice=f"name the words by --form-column; {_IF_WORDS}")
        elif wide:
            are_sets = len(names) == 1 and _names_sets(wide[0], names[0], kind)
            option = "set_column" if are_sets else "exclude_column"
            yield Misreading(
                problem, {option: [columns.get(x, x) for x in names]}, otherwise=_IF_WORDS
            )
        else:
            yield Misreading(problem, {"exclude_language": names}, otherwise=_IF_WORDS)


_WITH_NUMBERS = "followed by numbers"


def _names_sets(part: Part, name: str, kind: str) -> bool:
    """Codes do so if they tell the rows of a concept apart."""
    (at,) = [x.columns[0] for x in part.groups if x.name == name][:1]
    glosses = [row[part.keys[0]] for row in part.grid.table.rows]
    pairs = set(zip(glosses, (row[at] for row in part.grid.table.rows), strict=True))
    tells_apart = len(pairs) == len(glosses) > len(set(glosses)) / CLEARLY
    return kind == Kind.CODE_STRINGS.value or (kind == Kind.CODES.value and tells_apart)


def _kind(lexicon: Lexicon, name: str, rows: list[int], forms: list[str], in_grid: bool) -> str:
    texts = [forms[row] for row in rows]
    kind = kind_of(texts)
    if len(texts) < FEWEST:  # even one sentence shows more than a few words do
        return kind.value if kind == Kind.PROSE and in_grid else ""
    if most(texts, _NUMBERED.search, WITH_IPA):
        return _WITH_NUMBERS
    if not lexicon.in_ipa and kind in (Kind.SCRIPT, Kind.GLOSSES):  # a spelling may be either
        return ""
    if kind == Kind.GLOSSES:
        # Where each word has a row, the user has said that these are forms of that language.
        is_odd = name.casefold() != "english" and glossed_in(texts) == "en"
        return kind.value if in_grid or is_odd else ""
    if kind not in (Kind.WORDS, Kind.NAMES):
        return kind.value
    if in_grid and not most([lexicon.words[row].sounds for row in rows], has_vowel):
        return "marks, since most have no vowel"
    if not (in_grid and lexicon.in_ipa and headers.is_among(name, headers.CONTACT_LANGUAGES)):
        return ""
    own = ((lexicon.words[row].concept, lexicon.words[row].sounds) for row in rows)
    is_akin = resemble(own, (x for x in lexicon.words if x.language != name), RELATED)
    return "" if is_akin or any(map(IPA_LETTER.search, texts)) else Kind.GLOSSES.value


def lost_rows(lexicon: Lexicon) -> Iterator[Misreading]:
    words, left_out = lexicon.words, lexicon.left_out()
    causes = [x for x in (Cause.NO_CONCEPT, Cause.NO_LANGUAGE, Cause.NO_SOUND) if x in left_out]
    kept = Counter(word.language for word in words if word.usable) if causes else Counter()
    for cause in causes:
        name, number = Counter(words[row].language for row in left_out[cause]).most_common(1)[0]
        left = kept[name] if name else kept.total()
        if number < max(left, FEWEST):
            continue
        rows, forms = (
            [x for x in left_out[cause] if words[x].language == name],
            written_forms(lexicon),
        )
        problem = (
            f"{lexicon.table.name}: {number:,} of the {number + left:,} words"
            f"{f' of {name}' if name else ''} have {cause.value} "
            f"(rows {some(lexicon.table.numbers_of(rows), 3)})"
        )
        if cause == Cause.NO_SOUND:
            yield Misreading(problem, {"exclude_language": [name]})
        elif most([forms[row] for row in rows], re.compile(r"[\[/]").match):
            advice = "if they are the IPA of the rows above, put them in those words' place"
            yield Misreading(problem, advice=advice)
        else:
            otherwise = "or fill them in, if an empty cell does not mean the one above"
            yield Misreading(problem, {"fill_down": True}, otherwise=otherwise)
