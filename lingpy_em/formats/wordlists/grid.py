"""The roles of the columns in a table that has its words in a grid of concepts and languages.

One column, the *key*, names the rows. Each name across the top heads a *group*: a column of words,
and perhaps others beside it. In a wide table the key has the concepts, and a group is a language.
In a transposed table it is the other way round.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from lingpy_em.data.lexicon import ColumnRole
from lingpy_em.data.table import ORIGINAL, UNNAMED, Table, clean, header_key, unused
from lingpy_em.formats.columns import headers
from lingpy_em.formats.columns.ids import is_code
from lingpy_em.formats.tables.cells import is_no_word, most
from lingpy_em.formats.tables.rows import Merged
from lingpy_em.formats.wordlists.named_columns import one_column
from lingpy_em.formats.wordlists.options import TRANSPOSED, Reading
from lingpy_em.support.errors import Misreading, some

SETS, LOAN = headers.SETS[0], headers.LOAN[0]

_NUMBER = re.compile(r"[A-Z]{0,3}[-\d.,/ ]*\d[a-z]?[.)?]?")
_TRANSCRIPTIONS = headers.SEGMENTS, headers.IPA, headers.ASJP
#: Beside the words, and above codes. Elsewhere these headers may mean anything.
_SET = re.compile(r"(?i)(cog(nate|n|set)?s?|set|class)([\W_]*(id|set|class|no|nr|code)s?)?\W*")


@dataclass
class Group:
    name: str
    #: Its first column; and that of its words, unless it has only their spelling.
    start: int
    form: int | None = None
    #: By the header that each gets in the long table.
    beside: dict[str, int] = field(default_factory=dict)


class Grid:
    def __init__(self, table: Table, reading: Reading) -> None:
        self._reading, self.transposed = reading, reading.layout == TRANSPOSED
        #: What the key's cells and the groups are.
        self.row_kind, self.group_kind = ("concept", "language")[:: -1 if self.transposed else 1]
        self._aside = headers.NOT_A_CONCEPT.fullmatch if self.transposed else _not_a_language
        self.table, self._tops = table, ["" if x.startswith(UNNAMED) else x for x in table.header]
        #: The second row of the header.
        self.subs = [""] * len(table.header)
        if reading.header_rows[1:] or (table.rows and is_second_header(table.rows[0])):
            self._take_second_header()
        self.key = self._find_key()
        corner = self.table.rows[0][self.key] if self.table.rows else "?"
        is_open = reading.header_row is None and not any(self.subs)
        if is_open and (not corner.strip() or isinstance(corner, Merged)):
            self._take_second_header()
        self.groups: list[Group] = []
        #: The columns that go with every word of their row, by the header that each gets.
        self.shared: dict[str, int] = {}
        #: Those with words but no header.
        self.unheaded: list[int] = []
        self._assign()

    def cells(self, at: int) -> list[str]:
        """Those that hold anything."""
        texts = (row[at].strip() for row in self.table.rows)
        return [text for text in texts if text.strip("?-–— ") and not is_no_word(text)]

    def label(self, at: int) -> str:
        return self._tops[at] or self.subs[at]

    def roles(self) -> list[ColumnRole]:
        found = {self.key: f"{self.row_kind}s"}
        meanings = {SETS: "sets", LOAN: "loans", headers.DONOR: "sources of loans"}
        found |= {at: meanings.get(name, "kept") for name, at in self.shared.items()}
        for group in self.groups:
            whose = f"for ‘{group.name}’" if self.transposed else f"of {group.name}"
            for name, at in group.beside.items():
                found[at] = f"{meanings[name]} {whose}" if name in meanings else "kept"
            found |= {} if group.form is None else {group.form: f"words {whose}"}
        return [
            ColumnRole(self.table.letter(at), " / ".join(filter(None, labels)), found[at])
            for at, labels in enumerate(zip(self._tops, self.subs, strict=True))
        ]

    def _take_second_header(self) -> None:
        table, wanted = self.table, self._reading.header_rows[1:]
        if not table.rows or wanted not in ([], table.row_numbers[:1]):
            raise Misreading(f"{table.name}: the two rows of a header must follow each other")
        self.subs = ["" if isinstance(x, Merged) else clean(x) for x in table.rows[0]]
        remarks = [*table.remarks, "\t".join(self.subs).strip()]
        self.table = replace(
            table, rows=table.rows[1:], row_numbers=table.row_numbers[1:], remarks=remarks
        )

    def _named(self, role: str) -> list[int]:
        return self.table.columns_named(getattr(self._reading, f"{role}_column"), self.subs)

    def _most(self, at: int, test: Callable[[str], object]) -> bool:
        return most(self.cells(at), test)

    def _find_key(self) -> int:
        option = f"{self.row_kind}_column"
        if (named := one_column(self.table, self._reading, option, self.subs)) is not None:
            return named
        taken = {at for role in ("exclude", "set", self.group_kind) for at in self._named(role)}
        free = [at for at in range(len(self._tops)) if at not in taken]
        # Further to the right, "language" is one of the concepts.
        near = free[:10] if self.transposed else free
        for name in map(header_key, headers.LANGUAGE if self.transposed else headers.CONCEPT):
            for at in near:
                if name in (header_key(self._tops[at]), header_key(self.subs[at])):
                    return at
        if header_key(self._tops[0]) == "cogid":  # the shared task's tables have no concepts
            return 0
        wordy = [at for at in free if not self._most(at, _NUMBER.fullmatch)]
        if self.transposed:  # subgroups stand before their languages
            first_named = next((at for at in wordy if self.label(at)), 0)
            preferred = [at for at in reversed(wordy) if at < first_named]
        else:
            preferred = [at for at in wordy if re.search("(?i)gloss|meaning", self.label(at))]
        return next(iter(preferred + [at for at in wordy if not self._aside(self.label(at))]), 0)

    def _split(self, at: int) -> tuple[str, str] | None:
        """The group and the role that one header names, as "German notes" does."""
        top = self._tops[at]
        for gap in reversed(list(re.finditer(r"(?<=[^\s_:(-])[\s_:(.-]+", top))):
            name, rest = top[: gap.start()], top[gap.end() :].rstrip(") ")
            if headers.is_among(rest, *_TRANSCRIPTIONS) and not self._aside(name):
                return name, rest
            is_role = self._aside(rest) or self._most(at, is_code)
            if rest and is_role and not self._aside(name) and name in self._bases:
                return name, rest
        return None

    def _assign(self) -> None:
        named = {role: self._named(role) for role in ("exclude", "set", "loan", "donor", "form")}
        chosen = self._named(self.group_kind)
        uses = Counter(self._tops)
        self._bases = {re.sub(r"(?i)[\W_]+IPA\W*$", "", top) for top in self._tops}
        owned: list[tuple[Group, list[tuple[int, str]]]] = []
        by_name: dict[str, list[tuple[int, str]]] = {}
        left: list[tuple[int, str]] | None = None
        shared: list[tuple[int, str]] = []
        for at, (top, sub) in enumerate(zip(self._tops, self.subs, strict=True)):
            if at == self.key:
                left = None
                continue
            roles = [role for role, columns in named.items() if at in columns and role != "form"]
            no_words = bool(roles and not sub) or self._is_aside(at)
            under_left = not top or (bool(sub) and at > 0 and top == self._tops[at - 1])
            repeats = uses[top] > 1 or any(named[role][1:] for role in roles if role != "exclude")
            beside = no_words or headers.is_among(top, *_TRANSCRIPTIONS)
            if left is not None and (under_left or (repeats and beside and not sub)):
                left.append((at, sub or top))
            elif not sub and (split := self._split(at)):
                if split[0] not in by_name:
                    owned.append((Group(split[0], at), by_name.setdefault(split[0], [])))
                (left := by_name[split[0]]).append((at, split[1]))
            elif not top or (at not in chosen if chosen else no_words) or (roles and not sub):
                shared.append((at, self.label(at)))
                left = left if top and not sub else None
            else:
                if top not in by_name or any(not x for _, x in by_name[top]) or sub:
                    by_name[top] = []
                    owned.append((Group(top, at), by_name[top]))
                (left := by_name[top]).append((at, sub))
        for group, columns in owned:
            places = [at for at, _ in columns]
            if set(places) <= set(named["exclude"]) or (chosen and set(places).isdisjoint(chosen)):
                shared += [(at, f"{group.name} {sub}".strip()) for at, sub in columns]
            else:
                self._fill(group, columns, named)
        self._keep_lone_codes_apart()
        for at, label in sorted(shared):
            name = self._header_for(at, label, named, beside=False)
            self.shared[unused(name, self.shared)] = at
            is_free = at > self.key and not label and at not in named["exclude"] and not chosen
            if is_free and name.startswith(UNNAMED) and not self._most(at, is_code):
                self.unheaded.append(at)

    def _is_aside(self, at: int) -> bool:
        if self.transposed and at < self.key:
            return True
        return bool(self._aside(self._tops[at])) or (
            not self.subs[at] and self._most(at, _NUMBER.fullmatch)
        )

    def _fill(
        self, group: Group, columns: list[tuple[int, str]], named: dict[str, list[int]]
    ) -> None:
        others = {at for role, found in named.items() for at in found if role != "form"}
        free = [(at, sub) for at, sub in columns if at not in others]
        wanted = [*self._reading.transcription.headers, "", *headers.SEGMENTS]
        choices = [at for at, _ in free if at in named["form"]] + [
            at
            for name in map(header_key, wanted)
            for at, sub in free
            if header_key(sub) == name and (sub or self._tops[at])
        ]
        unknown = [
            at
            for at, sub in free
            if sub and not (_not_a_language(sub) or self._most(at, is_code) or not self.cells(at))
        ]
        if not choices and unknown[1:]:
            names = list(dict.fromkeys(self.subs[at] for at in unknown))
            raise Misreading(
                f"{self.table.name}: {group.name} has the columns {some(names)}",
                advice="name the one with the words, by --form-column",
            )
        group.form = next(iter(choices + unknown), None)
        for at, sub in columns:
            if at != group.form:
                is_spelling = not sub and self._tops[at] and at not in others
                label = "spelling" if is_spelling else sub
                name = self._header_for(at, label, named, beside=True)
                group.beside[unused(name, group.beside)] = at
                if name.startswith(UNNAMED) and at not in others and not self._most(at, is_code):
                    self.unheaded.append(at)
        self.groups.append(group)

    def _header_for(self, at: int, label: str, named: dict[str, list[int]], beside: bool) -> str:
        for role, header in ("set", SETS), ("loan", LOAN), ("donor", headers.DONOR):
            if at in named[role]:
                return label if headers.is_among(label, headers.PARTIAL) else header
        reads = headers.SETS * (not named["set"]), headers.LOAN * (not named["loan"])
        if at not in named["exclude"]:
            if headers.is_among(label, headers.PARTIAL, headers.SEGMENTS * beside):
                return label
            if headers.is_among(label, *reads):
                return LOAN if headers.is_among(label, headers.LOAN) else SETS
            may_be_sets = not named["set"] and (_SET.fullmatch(label) or (beside and not label))
            if may_be_sets and self._most(at, is_code):
                return SETS
        # Any other with a role would take it in the long table. One of ids numbers the concepts.
        has_role = headers.has_role(label) and not headers.is_among(label, headers.DIALECT)
        return ORIGINAL + label.upper() if has_role else label or self.table.header[at]

    def _keep_lone_codes_apart(self) -> None:
        """The numbers beside only one language are no sets, which would join it with others."""
        with_sets = [group for group in self.groups if SETS in group.beside]
        if len(with_sets) == 1 and not self.transposed and not self._reading.set_column:
            beside = with_sets[0].beside
            if not self.label(at := beside[SETS]):
                beside[self.table.header[at]] = beside.pop(SETS)


def _not_a_language(header: str) -> bool:
    return bool(headers.NOT_A_LANGUAGE.search(header) or headers.ROOT.fullmatch(header))


def is_second_header(cells: Sequence[str]) -> bool:
    """Whether the row names the roles of columns, each of them for several groups."""
    labels = [clean(text) for text in cells]
    uses = Counter(filter(None, labels))
    forms = [x for x in uses if headers.is_among(x, *_TRANSCRIPTIONS, headers.FORM)]
    return any(uses[label] > 1 for label in forms)
