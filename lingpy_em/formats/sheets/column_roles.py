"""Proposing the roles of a grid's columns. The user's options come first."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import takewhile

from lingpy_em.data import reading as roles
from lingpy_em.data.reading import KEPT, UNUSED, ColumnRole
from lingpy_em.data.table import header_key
from lingpy_em.formats.columns import headers
from lingpy_em.formats.columns.glosses import languages_of, of_glosses
from lingpy_em.formats.columns.ids import ids_from, is_code
from lingpy_em.formats.columns.kinds import FEWEST, NUMBER, Kind, codes_length
from lingpy_em.formats.sheets.grid import Grid, word_in
from lingpy_em.formats.sheets.homonyms import has_repeats
from lingpy_em.formats.sheets.row_roles import describes
from lingpy_em.formats.tables.cells import most, names_in
from lingpy_em.formats.wordlists.named_columns import roles_named
from lingpy_em.formats.wordlists.options import Options
from lingpy_em.phonetics.sounds import IPA_LETTER
from lingpy_em.support.errors import InputError

#: The role that each of these options gives.
_SAID = {"set": roles.SETS, "loan": roles.LOANS, "donor": roles.DONORS, "exclude": KEPT}
#: Further to the right, "language" is one of the concepts.
_NEAR = 10
#: A group's first column, and its name.
_Owner = tuple[int, str]


class ColumnGuess:
    def __init__(self, grid: Grid, options: Options) -> None:
        self.grid, self.options = grid, options
        #: The columns that an option names, each with the first word of that option.
        self.named = roles_named(grid.table, options, grid.lower)
        #: The key, and then any further columns that are part of a language's name.
        self.keys = self._keys()

    def roles(self) -> list[ColumnRole]:
        grid, named = self.grid, self.named
        groups: dict[_Owner | None, dict[int, str]] = defaultdict(dict)
        for at, owner, label in self._owners():
            groups[owner][at] = label
        found = {at: (self._shared_role(at), "") for at in groups.pop(None, {})}
        found |= dict.fromkeys(self.keys, (grid.key_role, ""))
        # Where the user names some groups, the others are none.
        chosen = {at for at, role in named.items() if role == grid.group_noun}
        chosen = chosen or {at for at, role in named.items() if role == "form"}
        for owner, labels in groups.items():
            assert owner is not None
            if named.get(owner[0]) == "exclude" and not labels[owner[0]]:
                found |= dict.fromkeys(labels, (KEPT, ""))
            elif chosen and chosen.isdisjoint(labels):
                found |= {at: (self._shared_role(at, KEPT), "") for at in labels}
            else:
                found |= {at: (role, owner[1]) for at, role in self._group(labels).items()}
        words = [at for at, x in found.items() if x[0] == roles.WORDS]
        for at in self._further_glosses(words) if not chosen else ():
            found[at] = KEPT, ""
        found |= self._sets_in_a_run(found)
        for at in self._spellings([at for at, x in found.items() if x[0] == roles.WORDS], found):
            found[at] = (
                (KEPT, "") if grid.kind(at) == Kind.GLOSSES else (roles.SPELLING, found[at][1])
            )
        return [
            ColumnRole(grid.table.letter(at), grid.title(at), *found[at]) for at in grid.columns
        ]

    def _sets_in_a_run(self, found: dict[int, tuple[str, str]]) -> dict[int, tuple[str, str]]:
        """Named columns of sets that stand together, one for each group, go with them in turn.

        But headers that abbreviate the groups' names, such as TON and SAM, outweigh the order.
        """
        sets = sorted(at for at, role in self.named.items() if role == "set")
        names = [name for at, (role, name) in sorted(found.items()) if role == roles.WORDS]
        if not (sets[1:] and len(sets) == len(names) == sets[-1] - sets[0] + 1):
            return {}
        if sorted(found[at][1] for at in sets) == sorted(names):
            return {}
        short = [self.grid.label(at).casefold().rstrip(".") for at in sets]
        meant = [name for x in short for name in names if name.casefold().startswith(x)]
        names = meant if sorted(meant) == sorted(names) else names
        return {at: (roles.SETS, name) for at, name in zip(sets, names, strict=True)}

    def _further_glosses(self, words: list[int]) -> list[int]:
        """Those beside the concepts. If all may be in spelling, they may be a language."""
        grid, key, found = self.grid, self.keys[0], list[int]()
        if grid.transposed or self.options.ipa or self.options.asjp or self.options.profile:
            return []
        for side in range(key - 1, -1, -1), range(key + 1, len(grid.columns)):
            found += takewhile(lambda at: at in words and self._has_glosses(at), side)
        rest = [at for at in words if at not in found]
        in_ipa = any(IPA_LETTER.search(text) for at in rest for text in grid.cells(at))
        return found if in_ipa or len(rest) == 1 else []

    def _has_glosses(self, at: int) -> bool:
        has_ipa = any(map(IPA_LETTER.search, self.grid.cells(at)))
        return self.grid.kind(at) == Kind.GLOSSES and not has_ipa

    def _keys(self) -> list[int]:
        grid, name = self.grid, self.grid.table.name
        if said := [at for at, role in self.named.items() if role == grid.row_noun]:
            if said[1:] and not grid.transposed:
                raise InputError(f"{name}: --concept-column takes one column here")
            return said
        if not (free := [at for at in grid.columns if at not in self.named]):
            raise InputError(f"{name}: the options leave no column for the {grid.row_noun}s")
        if header_key(grid.upper[free[0]]) == "cogid" and not self._headed(free, headers.CONCEPT):
            return free[:1]  # the shared task's tables have no concepts
        wordy = [at for at in free if not most(grid.cells(at), NUMBER.fullmatch) and grid.cells(at)]
        if grid.transposed:
            return self._languages(free[:_NEAR], wordy) or free[:1]
        headed = self._headed(free, headers.CONCEPT)
        glosses = of_glosses({at: grid.cells(at) for at in wordy[:_NEAR]})
        plain = [at for at in wordy if not self._is_other(grid.label(at))]
        return ([at for at in headed if at in wordy] + glosses + headed + plain + free)[:1]

    def _headed(self, columns: list[int], usual: tuple[str, ...]) -> list[int]:
        keys = {at: map(header_key, (self.grid.upper[at], self.grid.lower[at])) for at in columns}
        own = {at: set(found) for at, found in keys.items()}
        return [at for name in usual for at in columns if header_key(name) in own[at]]

    def _languages(self, near: list[int], wordy: list[int]) -> list[int]:
        grid = self.grid
        for at in self._headed(near, headers.LANGUAGE)[:1]:
            repeats = len(set(grid.cells(at))) < len(grid.cells(at))
            return [at, *(x for x in self._headed(near, headers.DIALECT) if x != at and repeats)]
        # They stand before the first concept, and differ from row to row, as subgroups do not.
        first = next((at for at in wordy[1:] if grid.label(at) and self._are_words(at)), _NEAR)
        before = [at for at in wordy if at < first]
        before.sort(
            key=lambda at: (
                describes([grid.label(at), *grid.cells(at)]),
                -len(set(grid.cells(at))),
                grid.kind(at) != Kind.NAMES,
            )
        )
        return before[:1]

    def _are_words(self, at: int) -> bool:
        """Of a column of a transposed table. Under a gloss, even names are words."""
        grid = self.grid
        if describes([grid.upper[at], *grid.cells(at)]):
            return False
        return bool(languages_of(grid.upper[at])) or grid.kind(at) in (Kind.WORDS, Kind.LABELS)

    def _is_other(self, label: str) -> bool:
        """Whether the header says that its column holds no words to compare."""
        if self.grid.transposed:
            return bool(headers.NOT_A_CONCEPT.fullmatch(label))
        return bool(headers.NOT_A_LANGUAGE.search(label) or headers.ROOT.search(label))

    def _holds_words(self, at: int) -> bool:
        grid = self.grid
        if self.named.get(at) == grid.group_noun:
            return True
        if self._is_other(grid.upper[at]):
            return False
        if grid.transposed and (at < self.keys[0] or (not grid.lower[at] and self._is_about(at))):
            return False
        if grid.lower[at]:
            return True
        is_empty = not any(word_in(row, at) for row in grid.table.rows)
        return not (is_empty or self.named.get(at) in _SAID or self._has_numbers(at))

    def _is_about(self, at: int) -> bool:
        """Whether a column of a transposed table tells about the languages, and is no concept."""
        grid = self.grid
        if self._are_words(at) or not grid.cells(at):
            return False
        if describes([grid.upper[at], *grid.cells(at)]) or grid.kind(at) == Kind.PROSE:
            return True
        if any(map(self._are_words, range(self.keys[0] + 1, at))):
            return False
        # It stands before the first concept. But a whole list may be in capitals.
        wordy = [x for x in grid.columns if grid.upper[x] and not self._has_numbers(x)]
        return not most(wordy, lambda x: grid.kind(x) == grid.kind(at))

    def _has_numbers(self, at: int) -> bool:
        """Or ids such as `item-12`. The words of a language differ in more than their digits."""
        cells = self.grid.cells(at)
        stems = {re.sub(r"\d+", "", text) for text in cells}
        are_ids = len(stems) == 1 and len(set(cells)) >= FEWEST and not self.grid.transposed
        return are_ids or most(cells, NUMBER.fullmatch)

    def _has_codes(self, at: int) -> bool:
        return most(self.grid.cells(at), is_code)

    def _partners(self) -> dict[int, int]:
        """Where words and codes take turns, whatever their headers: for the codes, their words."""
        grid = self.grid
        used = [x for x in grid.columns if x not in self.keys and (grid.upper[x] or grid.cells(x))]
        used = [at for at in used if at > self.keys[0] and not grid.lower[at]]
        codes = {at for at in used if self._has_codes(at) and self.named.get(at, "set") == "set"}
        words = {at for at in used if at not in codes and grid.upper[at] and self._holds_words(at)}
        after = {at: at - 1 for at in codes if at - 1 in words}
        before = {at: at + 1 for at in codes if at + 1 in words}
        found = before if len(before) > len(after) else after
        return found if len(found) > 1 and most(words, set(found.values()).__contains__) else {}

    def _owners(self) -> Iterator[tuple[int, _Owner | None, str]]:
        """Each column besides the keys, with its group and its label there."""
        grid, uses, partners = self.grid, Counter(self.grid.upper), self._partners()
        bases = {re.sub(r"(?i)[\W_]+IPA\W*$", "", name) for name in grid.upper}
        several = [role for role, n in Counter(self.named.values()).items() if n > 1]
        by_name: dict[str, _Owner] = {}
        owners: dict[int, _Owner | None] = {}
        left = None
        for at, (upper, lower) in enumerate(zip(grid.upper, grid.lower, strict=True)):
            if at in self.keys:
                left = None
            if at in self.keys or at in partners:
                continue
            said, holds_words = self.named.get(at), self._holds_words(at)
            continues = not upper or (bool(lower) and at > 0 and upper == grid.upper[at - 1])
            # One of several columns such as "Notes" goes with the group before it.
            is_one_of_several = uses[upper] > 1 or (said in several and said != "exclude")
            has_role = not holds_words or headers.is_among(upper, headers.TRANSCRIPTIONS)
            if upper in by_name and not lower and self._has_codes(at):
                owner, label = by_name[upper], ""
            elif left and (continues or (is_one_of_several and has_role and not lower)):
                owner, label = left, lower or upper
            elif not lower and (parts := self._name_and_label(at, bases)):
                left = by_name.setdefault(parts[0], (at, parts[0]))
                owner, label = left, parts[1]
            elif upper and holds_words:
                earlier = by_name.get(upper)
                is_new = not earlier or grid.upper[earlier[0]] == upper
                left = by_name[upper] = (at, upper) if is_new or not earlier else earlier
                owner, label = left, lower
            else:
                left = left if upper and not lower else None
                owner, label = None, grid.label(at)
            owners[at] = owner
            yield at, owner, label
        for at, words in sorted(partners.items()):
            label = label_in(grid.upper[at], (owners[words] or (0, ""))[1])
            yield at, owners[words], label if self._is_other(label) or " " in label else ""

    def _name_and_label(self, at: int, bases: set[str]) -> tuple[str, str] | None:
        """Of a header such as "German notes", or "set German"."""
        upper = self.grid.upper[at]
        for gap in reversed(list(re.finditer(r"(?<=[^\s_:(-])[\s_:(.-]+", upper))):
            name, rest = upper[: gap.start()], upper[gap.end() :].rstrip(") ")
            if rest in bases and self._has_codes(at) and name not in bases:
                return rest, name
            if rest and not self._is_other(name):
                is_role = self._is_other(rest) or rest.casefold() in ("pl", "pl.", "plural")
                is_role = is_role or self._has_codes(at)
                is_role = is_role or bool(headers.SEGMENTED.search(rest))
                if headers.is_among(rest, headers.TRANSCRIPTIONS) or (is_role and name in bases):
                    return name, rest
        return None

    def _group(self, labels: dict[int, str]) -> dict[int, str]:
        grid, named = self.grid, self.named
        free = {at: x for at, x in labels.items() if named.get(at) not in _SAID}
        main = [at for at, x in free.items() if not x and grid.upper[at]][:1]
        usual = [
            at
            for key in map(header_key, self.options.transcription.headers)
            for at, label in free.items()
            if header_key(label) == key
        ]
        forms = [at for at in free if named.get(at) == "form"] + usual + main
        if not forms and not any(headers.is_among(x, headers.SEGMENTS) for x in free.values()):
            forms = [
                at
                for at, label in free.items()
                if label and grid.cells(at) and not headers.NOT_A_LANGUAGE.search(label)
                if not self._has_codes(at)
            ]
            if forms[1:]:
                return {
                    at: UNUSED if at in forms else self._role(at, x) for at, x in labels.items()
                }
        found = {at: self._role(at, label) for at, label in labels.items()}
        found |= dict.fromkeys(main, roles.SPELLING) | dict.fromkeys(forms[:1], roles.WORDS)
        for at, role in found.items():  # a group has each role once
            if role not in (KEPT, UNUSED) and any(found[x] == role for x in found if x < at):
                found[at] = KEPT if role == roles.SPELLING else UNUSED
        return found

    def _role(self, at: int, label: str, of_group: bool = True) -> str:
        said, every = self.named.get(at), self.named.values()
        if said != "exclude" and headers.is_among(label, headers.PARTIAL):
            return roles.MORPHEME_SETS
        if said in _SAID:
            return _SAID[said]
        if of_group and headers.SEGMENTED.search(label) and "form" not in every:
            return roles.SEGMENTS
        if of_group and headers.is_among(label, headers.ORTHOGRAPHY):
            return roles.SPELLING
        if headers.is_among(label, headers.LOAN) and "loan" not in every:
            return roles.LOANS
        may_be_sets = of_group and (not label or bool(headers.MAY_BE_SETS.fullmatch(label)))
        is_set = headers.is_among(label, headers.SETS) or (may_be_sets and self._has_codes(at))
        if is_set and "set" not in every:
            return roles.SETS
        if self.grid.transposed and not of_group and headers.is_among(label, headers.FAMILY):
            return roles.FAMILIES
        if not of_group and headers.NAMES_SETS.match(label) and self._has_codes(at):
            return UNUSED
        if not self.grid.cells(at) or (self._is_other(label) and not is_set and not may_be_sets):
            return KEPT
        if not of_group and at < self.keys[0] and self.grid.kind(at) != Kind.WORDS:
            return KEPT  # numbers of concepts, or subgroups
        return UNUSED if not label or (of_group and self._has_codes(at)) else KEPT

    def _shared_role(self, at: int, unknown: str = UNUSED) -> str:
        """Of a column that goes with every word of its row."""
        grid, options = self.grid, self.options
        role, cells = self._role(at, grid.label(at), of_group=False), grid.cells(at)
        repeats = has_repeats(names_in(grid.table.rows, self.keys[0], options.fill_down))
        if role == roles.SETS and not grid.transposed:
            are_ids = options.set_ids or (most(cells, str.isdecimal) and repeats)
            if not are_ids and codes_length(cells):
                return roles.CODES
            are_numbers = most(cells, lambda x: all(y.label.isdecimal() for y in ids_from(x)))
            return roles.SETS if are_numbers else roles.ROOTS
        # A root beside a concept's only row says nothing of which words come from it.
        is_root = headers.ROOT.search(grid.label(at)) and repeats and not grid.transposed
        if is_root and at not in self.named and "set" not in self.named.values():
            return roles.ROOTS
        return unknown if role == UNUSED else role

    def _spellings(self, words: list[int], found: dict[int, tuple[str, str]]) -> list[int]:
        """Where other languages have a column for their IPA, one without any IPA is a spelling."""
        grid, options = self.grid, self.options
        labels = {at: label_in(grid.lower[at] or grid.upper[at], found[at][1]) for at in words}
        plain = [at for at in words if not headers.PHONETIC.fullmatch(labels[at])]
        if grid.transposed or options.form_column or options.recorded() or plain == words:
            return []
        taken = {name for role, name in found.values() if role == roles.SPELLING}
        plain = [at for at in plain if found[at][1] not in taken]
        return [at for at in plain if not any(map(IPA_LETTER.search, grid.cells(at)))]


def label_in(header: str, name: str) -> str:
    """What a header says besides the name of its group."""
    return header.removeprefix(name).strip(" _-:().") if name else header
