"""What the linguist has said of a family's history, read from the options and their files."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

from lingpy_em.api.options import HistoryOptions, among
from lingpy_em.data.decision import Decision
from lingpy_em.data.languages import LanguageNames
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.table import clean
from lingpy_em.formats.exports.given_trees import read_trees
from lingpy_em.formats.exports.law_file import read_laws
from lingpy_em.formats.exports.pattern_table import TypedPattern, read_patterns
from lingpy_em.formats.exports.question_table import Answer, read_answers
from lingpy_em.formats.tables.cells import written_forms
from lingpy_em.formats.wordlists.options import as_names
from lingpy_em.history.change.parsing import TypedLaw
from lingpy_em.history.clades import Clade
from lingpy_em.history.protolanguages import protolanguages
from lingpy_em.support.errors import InputError, some

_FILES = "patterns", "tree", "laws", "answers"


class Guidance(NamedTuple):
    proto: str | None = None
    patterns: Sequence[TypedPattern] = ()
    trees: Sequence[Clade] = ()
    outgroup: Sequence[str] = ()
    #: On how the trees were read, a sentence each.
    notes: Sequence[str] = ()
    #: The files that it came from, by their options.
    files: Mapping[str, Path] = {}
    #: The tips of each clade that is named, with the lowest clade first.
    clades: Mapping[str, frozenset[str]] = {}
    #: The languages of the list whose names a clade has. Their words are that node's forms.
    ancestors: Sequence[str] = ()
    laws: Sequence[TypedLaw] = ()
    answers: Sequence[Answer] = ()
    #: The groups to test, each as the names of its languages or clades.
    tests: Sequence[str] = ()

    @classmethod
    def read(
        cls, lexicon: Lexicon, options: Mapping[str, Any], decided: Collection[Decision] = ()
    ) -> "Guidance":
        """:param decided: On laws, clades and the root. They come after the options."""
        options = among(options, HistoryOptions)
        if not (options or decided):
            return cls()
        for root in (x for x in decided if x.kind == "root"):
            options["outgroup"] = root.words
        named = [f"{x.text}={','.join(x.words)}" for x in decided if x.kind == "clade"]
        names, place = lexicon.languages, lexicon.table.name
        proto = options.get("proto") and names.one(options["proto"], place)
        members = _typed_clades([*_clade_texts(options.get("clade", ())), *named], names)
        ancestors = [name for name in members if name in names.names]
        files = {x: Path(options[x]).expanduser() for x in _FILES if x in options}
        daughters, given = daughters_in(lexicon, proto, *ancestors), None
        if "tree" in files:
            given = read_trees(files["tree"], lexicon, daughters)
            ancestors += given.ancestors
            daughters = daughters_in(lexicon, proto, *ancestors)
        outgroup = outgroup_in(lexicon, options.get("outgroup", ()), daughters)
        trees, notes = given.rooted_at(outgroup) if given else ([], [])
        tests = list(as_names(options.get("test_clade", ())))
        return cls(
            proto,
            read_patterns(files["patterns"], names) if "patterns" in files else [],
            trees,
            outgroup,
            notes,
            files,
            _clades(members, daughters, outgroup, names),
            sorted(set(ancestors)),
            [*(read_laws(files["laws"]) if "laws" in files else []), *_decided_laws(decided)],
            read_answers(files["answers"]) if "answers" in files else [],
            # From Python, one group may come as a list of its languages.
            [",".join(tests)] if tests and all(map(names.get, tests)) else tests,
        )

    @property
    def placed(self) -> list[str]:
        """List the languages that have a place in the tree, but are no tips."""
        return [*filter(None, [self.proto]), *self.ancestors]


def ancestors_in(lexicon: Lexicon, *placed: str | None) -> list[str]:
    """List the proto-languages, with the languages that the user has made ancestors."""
    recorded = {word.language for word in lexicon.words if word.usable}
    for name in set(filter(None, placed)) - recorded:
        raise InputError(f"{lexicon.table.name}: {name} is excluded, or has no words")
    return sorted({*protolanguages(lexicon.words, written_forms(lexicon)), *filter(None, placed)})


def daughters_in(lexicon: Lexicon, *placed: str | None) -> list[str]:
    recorded = {word.language for word in lexicon.words if word.usable}
    return sorted(recorded - set(ancestors_in(lexicon, *placed)))


def outgroup_in(
    lexicon: Lexicon, names: str | Sequence[str], languages: Sequence[str]
) -> list[str]:
    """:param languages: Those of the tree."""
    outgroup = lexicon.languages.several(names, lexicon.table.name)
    if strangers := [name for name in outgroup if name not in languages]:
        raise InputError(
            f"{lexicon.table.name}: {some(strangers)} cannot be the outgroup, since a "
            "proto-language or an excluded language is not in the tree"
        )
    return outgroup


def names_in(text: str, known: LanguageNames, place: str) -> list[str]:
    """Read names with commas between. A name may itself have a comma."""
    names, parts = [], [x for x in text.split(",") if x.strip()]
    while parts:
        size = next((n for n in range(len(parts), 0, -1) if known.get(",".join(parts[:n]))), 0)
        if not size:
            name = parts[0].strip()
            raise InputError(f"{place}: there is no language or clade {name!r}{known.hint(name)}")
        names.append(known.one(",".join(parts[:size]), place))
        del parts[:size]
    if not names:
        raise InputError(f"{place}: name some languages, with commas between")
    return names


def _decided_laws(decisions: Iterable[Decision]) -> Iterator[TypedLaw]:
    for decision in (x for x in decisions if x.kind == "laws"):
        for text in filter(None, map(str.strip, decision.to.split(";"))):
            place = decision.place or f"the law {text}"
            yield TypedLaw(",".join(decision.words), text, place, place)


def _clade_texts(value: Any) -> list[str]:
    if isinstance(value, Mapping):
        return [f"{name}={','.join(as_names(members))}" for name, members in value.items()]
    return list(as_names(value))


def _typed_clades(texts: Iterable[str], languages: LanguageNames) -> dict[str, str]:
    """Give the text of each clade's members, by its name."""
    clades: dict[str, str] = {}
    for text in texts:
        name, sign, members = map(clean, text.partition("="))
        if not (name and sign):
            raise InputError(f"the clade {text!r} needs a name, as in Tongic=Tongan,Niuean")
        if clades.setdefault(languages.get(name) or name, members) != members:
            raise InputError(f"the clade {name} is given twice")
    return clades


def _clades(
    members: Mapping[str, str], tips: Sequence[str], outgroup: Sequence[str], names: LanguageNames
) -> dict[str, frozenset[str]]:
    """A member may be another of the clades."""
    known = LanguageNames([*names.names, *members])
    waiting = {name: names_in(text, known, f"the clade {name}") for name, text in members.items()}
    clades: dict[str, frozenset[str]] = {}
    while waiting:
        ready = [name for name, own in waiting.items() if waiting.keys().isdisjoint(own)]
        if not ready:
            raise InputError(f"the clade {min(waiting)} cannot be within itself")
        for name in ready:
            own = waiting.pop(name)
            if strangers := [x for x in own if x not in tips and x not in clades]:
                raise InputError(
                    f"the clade {name}: {some(strangers)} is a proto-language or is excluded; "
                    "a proto-language needs a clade of its own"
                )
            clades[name] = frozenset().union(*(clades.get(x, {x}) for x in own))
    for (a, one), (b, other) in combinations(clades.items(), 2):
        if one & other and not (one <= other or other <= one):
            raise InputError(
                f"the clades {a} and {b} both have {some(sorted(one & other))}, "
                "but neither is within the other"
            )
    for name, inside in clades.items():
        if (
            inside.intersection(outgroup)
            and inside.difference(outgroup)
            and len(inside) < len(tips)
        ):
            raise InputError(f"the clade {name} has languages both of the outgroup and of the rest")
    return dict(sorted(clades.items(), key=lambda item: len(item[1])))
