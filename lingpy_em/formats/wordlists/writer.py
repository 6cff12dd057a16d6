"""Writing a wordlist that LingPy and EDICTOR open: the input's rows and columns, and ours."""

import re
from dataclasses import replace
from functools import cache
from itertools import chain, count
from pathlib import Path

from lingpy_em.data.analysis import Analysis, SetId, id_order, label_of
from lingpy_em.data.completion import renamed
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.table import ORIGINAL, header_key
from lingpy_em.formats.columns.judgements import given_in, judgements_in
from lingpy_em.formats.columns.own_columns import CHECKED, SEGMENTED, STAMP, STEP, stamp
from lingpy_em.formats.edits.seal import SEAL_LINE, checksum
from lingpy_em.formats.tables.cells import as_text, free_ids, lingpy_id, written_forms
from lingpy_em.formats.tables.delimited import lingpy_blocks
from lingpy_em.formats.tables.spreadsheet import ENCODING
from lingpy_em.formats.wordlists.result_columns import replaced_columns, result_columns
from lingpy_em.phonetics.lingpy_files import lingpy_lines
from lingpy_em.support.names import unused

# What EDICTOR saves of one sitting. It would hide a language that was added since.
_EDICTOR_STATE = re.compile(r"#@(separator|filename|_selected_\w+|sorted_\w+)=")
# The format has no quoting, so a cell cannot hold a tab or a line break.
_BREAKS = re.compile(r"[\t\r\n]+")

Column = tuple[str, list[str]]


def write_wordlist(
    lexicon: Lexicon, analysis: Analysis, path: Path, seal: str, step: int | None = None
) -> None:
    if lexicon.cldf_metadata and lexicon.given.filled and not lexicon.given.column:
        lexicon, analysis = _numbered_as_in_table(lexicon, analysis)
    ids, replaced = lingpy_ids(lexicon), replaced_columns(lexicon, analysis)
    columns = _input_columns(lexicon, ids, replaced)
    columns += result_columns(lexicon, analysis, ids, dict(columns)).items()
    if step is not None:
        columns.append((STEP, [str(step)] * len(ids)))
    rows = zip(*([name, *cells] for name, cells in columns), strict=True)
    lines = map(_line, rows)
    # Remarks go last, since spreadsheets and scripts expect the header on the first line.
    with path.open("w", encoding=ENCODING, newline="") as file:
        file.writelines(f"{line}\n" for line in chain(lines, _remarks(lexicon.table.remarks)))
    del columns, rows  # of a long list, they are as large as the file that is read next
    last = f"{stamp(analysis.settings)}\n".encode()
    sealed = f"{SEAL_LINE} {checksum(path.read_bytes() + last)} {seal}\n".encode() if seal else b""
    with path.open("ab") as binary:
        binary.write(sealed + last)


def _line(row: tuple[str, ...]) -> str:
    if _BREAKS.search("".join(row)):  # one search for the row, since hardly any cell has one
        row = tuple(_BREAKS.sub(" ", text) for text in row)
    return "\t".join(map(as_text, row))


def _numbered_as_in_table(lexicon: Lexicon, analysis: Analysis) -> tuple[Lexicon, Analysis]:
    """The table has numbers for the text ids of a CognateTable, and so must our columns."""
    table, words, experts = lexicon.table, lexicon.words, lexicon.given
    loans = [row in experts.sets[False].loans for row in range(len(words))]
    judgements = judgements_in(table, words, strict=False)
    given = given_in(table, words, loans, judgements, experts.per_concept)
    in_table = given.sets[analysis.partial].by_place()
    ids: dict[SetId, SetId] = {
        m.set_id: in_table[place].set_id
        for place, m in experts.sets[analysis.partial].by_place().items()
        if place in in_table and not m.also
    }
    # The numbers go further than they did when a set of ours got its id, if the experts added sets.
    taken = {label_of(new) for old, new in ids.items() if label_of(old) != label_of(new)}
    clashing = [key for key in analysis.places().keys() - ids.keys() if str(key) in taken]
    free = count(max(analysis.last_id, given.sets[analysis.partial].last_id) + 1)
    ids |= dict(zip(sorted(clashing, key=id_order), free, strict=False))
    return replace(lexicon, given=given), renamed(analysis, ids)


def _input_columns(lexicon: Lexicon, ids: list[str], replaced: set[str]) -> list[Column]:
    """ID, then every column of the input, with those that LingPy needs added where they lack."""
    table, at, words = lexicon.table, lexicon.columns, lexicon.words
    needed = {
        "doculect": (at.language, [word.language for word in words]),
        "concept": (at.concept, [word.concept for word in words]),
        "tokens": (at.segments, [" ".join(word.segments) for word in words]),
    }
    columns: list[Column] = [("ID", ids)]
    last: list[Column] = []
    serving = {}  # the input's columns that LingPy will read as we did
    for name, (position, cells) in needed.items():
        if position is not None and _lingpy_name(table.header[position]) == name:
            serving[position] = cells
        else:
            (last if name == "tokens" else columns).append((name.upper(), cells))
    taken = {"id", *needed, *replaced}
    for position, name in enumerate(table.header):
        cells = [row[position] for row in table.rows]
        if position in serving:
            # As read: to LingPy, names that differ by a space or a blank cell would be other data.
            columns.append((name, serving[position]))
        elif position == at.id and all(
            text.strip() in ("", i) for text, i in zip(cells, ids, strict=True)
        ):
            continue
        elif header_key(name) not in replaced or (
            header_key(name) == header_key(CHECKED) and any(cells)
        ):
            # In the second case, it was not our sets that were checked.
            if _lingpy_name(name) in taken or header_key(name) in replaced:
                name = unused(ORIGINAL + name.upper(), [*table.header, *taken])
            taken.add(_lingpy_name(name))
            columns.append((name, cells))
    if "ipa" not in taken:  # LingPy's Alignments needs it
        forms = written_forms(lexicon) if lexicon.in_ipa else [word.spelling for word in words]
        last.insert(0, ("IPA", [x * (row not in lexicon.spelt) for row, x in enumerate(forms)]))
    return columns + last


def _lingpy_name(header: str) -> str:
    return _lingpy_names().get(header.lower(), header.lower())


def lingpy_ids(lexicon: Lexicon) -> list[str]:
    """The words' own ids where LingPy can hold them, and else the next free numbers."""
    ids = [str(word.id) for word in lexicon.words]
    free = free_ids(ids)
    return [str(lingpy_id(text) or next(free)) for text in ids]


def _remarks(remarks: list[str]) -> list[str]:
    """The input's remarks, as comments wherever LingPy would otherwise take them for words."""
    lines = []
    blocks = lingpy_blocks(remarks)
    for i, remark in enumerate(remarks):
        if i in blocks or re.match(r"@[^\t]*:[^\t]*$", remark):
            lines.append(remark)
        elif not remark.startswith((STAMP, SEGMENTED)) and not _EDICTOR_STATE.match(remark):
            lines.append(re.sub(r"\n|^(?!#)", lambda start: start[0] + "# ", remark))
    return lines


@cache
def _lingpy_names() -> dict[str, str]:
    """For each header that LingPy knows, the column that it takes it for. It refuses twins."""
    rows = (line.strip().split("\t") for line in lingpy_lines("conf/wordlist.rc"))
    return {
        spell(header): name
        for name, _, aliases in rows
        for header in (name, *aliases.split(","))
        for spell in (str.lower, str.upper)
    }
