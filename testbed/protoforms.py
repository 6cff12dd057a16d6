"""The lists with experts' reconstructions, and how reconstructions are scored."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from copy import copy, deepcopy
from dataclasses import replace
from functools import cached_property
from itertools import islice
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

from lingpy_em import Project, read
from lingpy_em.align.correspondences import counted_as
from lingpy_em.align.patterns import Patterns
from lingpy_em.align.scores import TONE, kind_of, sound_of
from lingpy_em.align.sets import aligned
from lingpy_em.align.sites import LOST, Sites
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.history.characters import Characters
from lingpy_em.history.clades import Clade, with_names
from lingpy_em.history.family import Family
from lingpy_em.history.premises import Steer
from lingpy_em.history.protolanguages import GivenForm, given_forms, sounding, without_languages
from lingpy_em.history.reconstruction.choices import Choices
from lingpy_em.history.reconstruction.evidence import SiteEvidence
from lingpy_em.history.reconstruction.model import ProtoModel
from lingpy_em.history.reconstruction.questions import ranked_questions
from lingpy_em.history.subgrouping import subgrouped
from lingpy_em.history.trees import build_tree, without_ties
from lingpy_em.numeric.shipped import Arrays
from lingpy_em.phonetics.form import Form
from lingpy_em.reflex.default.words import tidy
from lingpy_em.reflex.scoring import score_words
from lingpy_em.support.on_demand import import_lingpy
from lingpy_em.support.workers import Workers
from testbed.calibration import calibration_error
from testbed.data import folder

_OTHER_OCEANIC = (
    "Arosi,Bauan,Bugotu,Gela,Kwaio,Lau,Manam,Mota,Motu,Nakanai,Raga,Rotuman,Sa’a,Tolai,Wayan"
)
#: For each list: its file, its proto-language, and the languages that do not descend from that.
TUNING = {
    "Tukanoan": ("proto/tune/chacontukanoan", "Prototucanoan", ""),
    "Panoan": ("proto/tune/oliveiraprotopanoan", "Proto-Panoan", ""),
    "Micronesian": ("proto/tune/mcd", "protomicronesian", "protochuukic"),
    "Chuukic": (
        "proto/tune/mcd",
        "protochuukic",
        "protomicronesian,gilbertese,kosraean,marshallese,mokilese,pohnpeian",
    ),
    "Arawan": (
        "train/kahd",
        "ProtoArawan",
        "Arasairi,Sapiteri,Amarakaeri,Toyeri,Apurina,Kanamari,Katawishi,KatukinaBia",
    ),
    "Aztecan": ("train/davletshinaztecan", "ProtoAztecan", ""),
    "Alor-Pantar": ("train/robinsonap", "protoalorpantar", ""),
    "Oceanic": ("stages/tune/oceanic", "Proto-Oceanic", "Proto-Polynesian"),
    "Polynesian": ("stages/tune/oceanic", "Proto-Polynesian", f"Proto-Oceanic,{_OTHER_OCEANIC}"),
}
REPORT = {
    "Purus": ("proto/report/carvalhopurus", "ProtoPurus", ""),
    "Burmish": ("proto/report/hillburmish", "ProtoBurmish", ""),
    "Karen": ("proto/report/ltkkaren", "ProtoKaren", ""),
    "Romance": ("proto/report/meloniromance", "Latin", ""),
    "Bai": ("proto/report/wangbai", "ProtoBai", ""),
    "Lalo": ("proto/report/yanglalo", "ProtoLalo", ""),
}
#: As Rankin et al. (2015) have them.
SIOUAN_CLADES = {
    "Proto-Crow-Hidatsa": "Crow,Hidatsa",
    "Proto-Dakota": "Dakota,Lakota",
    "Proto-Hoocąk-Chiwere": "Chiwere,Hoocąk",
    "Proto-Dhegiha": "Kanza/Kaw,Omaha-Ponca,Osage,Quapaw",
    "Proto-Mississipi-Valley": "Proto-Dakota,Proto-Hoocąk-Chiwere,Proto-Dhegiha",
}
SIOUAN = {"Siouan": ("stages/report/siouan", "Proto-Siouan", ",".join(SIOUAN_CLADES))}


class ProtoList:
    """The daughters as the model sees them, and beside them the experts' forms."""

    def __init__(self, name: str, lexicon: Lexicon, proto: str, others: Sequence[str] = ()) -> None:
        self.name, self.lexicon, self.proto = name, lexicon, proto
        self.analysis = lexicon.judgements(bool(lexicon.judgements(True)))
        self.daughters = aligned(without_languages(self.analysis, [proto, *others]))
        self.sites = Sites.of(self.daughters)
        forms = given_forms(
            self.analysis, proto, lexicon.words, [x.spelling for x in lexicon.words]
        )
        #: By the numbers of the sets that two daughters or more have.
        self.experts = {
            number: sounding(forms[one.set_id][0].segments)
            for number, one in enumerate(self.sites.sets)
            if one.set_id in forms
        }

    def of_sets(self, numbers: Iterable[int]) -> "ProtoList":
        """With only these sets, though they stay aligned as they are."""
        found, kept = copy(self), sorted(numbers)
        found.sites = Sites(self.sites.languages, [self.sites.sets[number] for number in kept])
        found.experts = {
            new: self.experts[old] for new, old in enumerate(kept) if old in self.experts
        }
        found.__dict__.pop("patterns", None)
        return found

    def cut_to(self, most: int) -> "ProtoList":
        size = len(self.sites.sets)
        return (
            self.of_sets(Random(0).sample(range(size), most)) if len(self.experts) > most else self
        )

    @cached_property
    def patterns(self) -> Patterns:
        return Patterns(self.sites)

    @cached_property
    def tree(self) -> Clade:
        characters = Characters(self.daughters, self.name)
        tree = without_ties(build_tree(characters, Workers(1)))
        with_names([tree])
        return tree

    def model(self, networks: Arrays | None = None) -> ProtoModel:
        """Its tree is revised by the innovations, as that of `reconstruct` is."""
        characters, tree = Characters(self.daughters, self.name), deepcopy(self.tree)
        if len(tree.languages) > 2:
            for clade in (x for x in tree if x.children):
                clade.name = ""
            tree = subgrouped(tree, self.patterns, characters, {}, [], False)
            with_names([tree])
        return ProtoModel(self.patterns, tree, networks)


def proto_lists(table: Mapping[str, tuple[str, str, str]]) -> Iterator[ProtoList]:
    for name, (file, proto, others) in table.items():
        lexicon = read(folder("proto").parent / f"{file}.tsv")
        # Micronesian's reconstructions have their authors' notation as segments: `<<[>>`.
        words = [
            w._replace(segments=tuple(map(_without_notation, w.segments))) for w in lexicon.words
        ]
        sets = tuple(replace(x, words=words) for x in lexicon.given.sets)
        lexicon = replace(lexicon, words=words, given=lexicon.given._replace(sets=sets))  # type: ignore[arg-type]
        left_out = lexicon.languages.several(filter(None, others.split(",")), name)
        found = ProtoList(name, lexicon, proto, left_out)
        if name == "Alor-Pantar":  # some of its forms end in their gloss
            found.experts = {n: form for n, form in found.experts.items() if "+" not in form}
        yield found


def _without_notation(segment: str) -> str:
    return (counted_as(segment) or "∅") if segment.startswith("<") else segment


class Distances(NamedTuple):
    """The first two are without tones."""

    normalised: float
    bcubed_f: float
    with_tones: float


def toneless(form: Form) -> Form:
    return tuple(x for x in form if kind_of(sound_of(x)) != TONE)


def distances(pairs: Sequence[tuple[Form, Form]]) -> Distances:
    """:param pairs: Each expert's form, with ours."""
    edit_distance = import_lingpy().edit_dist
    plain = [(toneless(a) or a, toneless(b) or ("?",)) for a, b in pairs]
    return Distances(
        fmean(edit_distance(list(a), list(b), normalized=True) for a, b in plain),
        score_words(plain).bcubed_f,
        fmean(edit_distance(list(a), list(b or "?")) for a, b in pairs),
    )


def column_majority(source: ProtoList) -> dict[int, Form]:
    """Each site's commonest cell, with close relatives weighted down as in our model."""
    evidence = SiteEvidence(source.patterns, source.tree)
    best = Choices(evidence.candidates, evidence.support["share"]).best
    symbols = source.sites.symbols
    return {
        number: tidy(
            tuple(symbols[best[i]] for i in source.sites.of_set(number) if best[i] != LOST)
        )
        for number in source.experts
    }


def subgroup_distances(
    lexicon: Lexicon, clades: Mapping[str, str], **options: Any
) -> dict[str, float]:
    """Score the forms at inner nodes, for the sets that two languages or more of the clade have.

    :param clades: The members of each, by the name of the language that has the experts' forms.
    """
    hidden = {name: f"{name} (ours)" for name in clades}
    members = {
        hidden.get(name, name): [hidden.get(x, x) for x in text.split(",")]
        for name, text in clades.items()
    }
    project = Project(lexicon, clade=members, **options)
    forms: dict[tuple[str, str], Form] = {}
    for x in project.history.ancestors:
        forms[x.protoform.set_id, x.node] = x.segments
    analysis, scores = project.exported(), {}
    for name in (name for name in clades if name in lexicon.languages.names):
        experts = given_forms(analysis, name, lexicon.words, [x.spelling for x in lexicon.words])
        theirs = {str(set_id): sounding(own[0].segments) for set_id, own in experts.items()}
        languages = project.guidance.clades[hidden[name]]
        # A set of only a lower clade has no form this high, so its oldest stands in.
        pairs = [
            (theirs[x.set_id], forms.get((x.set_id, hidden[name]), x.at_node))
            for x in project.history.protoforms
            if x.set_id in theirs and len({m.word.language for m in x.reflexes} & languages) > 1
        ]
        scores[name] = distances(pairs).normalised
    return scores


class Answers(NamedTuple):
    #: Each expert's form that was not given, with ours; and the probability of ours.
    pairs: list[tuple[Form, Form]]
    probabilities: list[float]

    @property
    def calibration_error(self) -> float:
        return calibration_error(self.probabilities, [a == b for a, b in self.pairs])


def steered(source: ProtoList, model: ProtoModel, given: Iterable[int]) -> Family:
    """:param given: The numbers of the sets whose experts' forms the model may see."""
    forms = {
        source.sites.sets[number].set_id: [GivenForm(source.experts[number])] for number in given
    }
    return Family(model, source.daughters, model.tree, Steer(forms, {}), Workers(1))


def answers(source: ProtoList, model: ProtoModel, draws: Iterable[Collection[int]]) -> Answers:
    found = Answers([], [])
    for given in draws:
        words = steered(source, model, given).lineage.words
        for number in sorted(source.experts.keys() - given):
            found.pairs.append((source.experts[number], words[number][0].form))
            found.probabilities.append(words[number][0].probability)
    return found


def draws(source: ProtoList, size: int | None, count: int) -> list[list[int]]:
    """:param size: None for nine in ten."""
    numbers = sorted(source.experts)
    return [Random(seed).sample(numbers, size or len(numbers) * 9 // 10) for seed in range(count)]


def first_questions(source: ProtoList, model: ProtoModel, size: int) -> list[int]:
    """Of the draft's questions, the first that the experts can answer."""
    guess = steered(source, model, []).lineage.guess
    ranked = ranked_questions(model, guess, set()) if guess else ()
    return list(islice((number for number, _ in ranked if number in source.experts), size))


class ListScores(NamedTuple):
    """Normalised distances, unless the name says otherwise."""

    majority: float
    draft: float
    majority_bcubed_f: float
    draft_bcubed_f: float
    given_3: float
    given_10: float
    given_25: float
    questions_25: float
    plain_with_tones_90: float
    calibration_25: float


def list_scores(source: ProtoList, model: ProtoModel, repeats: int) -> ListScores:
    """:param repeats: The random draws of each size."""
    majority = column_majority(source)
    baseline = distances([(form, majority[number]) for number, form in source.experts.items()])
    draft = distances(answers(source, model, [[]]).pairs)
    few = [answers(source, model, draws(source, size, repeats)) for size in (3, 10, 25)]
    asked = answers(source, model, [first_questions(source, model, 25)])
    given_3, given_10, given_25 = (distances(x.pairs).normalised for x in few)
    return ListScores(
        baseline.normalised,
        draft.normalised,
        baseline.bcubed_f,
        draft.bcubed_f,
        given_3,
        given_10,
        given_25,
        distances(asked.pairs).normalised,
        distances(answers(source, model, draws(source, None, repeats)).pairs).with_tones,
        few[-1].calibration_error,
    )
