"""Proto-forms, sound changes and patterns, beside column majority and LingRex.

python -m benchmarks.reconstruction [forms] [siouan] [laws] [changes] [patterns] [scale]
"""

import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import lingrex_peer
from benchmarks.commands import whole_command
from lingpy_em.align.patterns import Patterns
from lingpy_em.align.sites import Sites
from testbed import data
from testbed.calibration import calibration_error
from testbed.changes import Scored, shares, simulated_families
from testbed.patterns_and_laws import (
    by_lookup,
    by_mixture,
    derived_in_one_daughter,
    derived_share,
    share_right,
    split_sites,
    usual_cells,
)
from testbed.protoforms import (
    REPORT,
    SIOUAN,
    SIOUAN_CLADES,
    ListScores,
    ProtoList,
    answers,
    column_majority,
    distances,
    draws,
    first_questions,
    list_scores,
    proto_lists,
    subgroup_distances,
)
from testbed.tools import MEAN, means, seconds, show

#: The sets that are kept of a longer list, as LingRex would take hours.
MOST_SETS = 2_000
REPEATS = 5
FAMILIES = 40


def _show(
    title: str, header: Sequence[str], rows: Mapping[str, Sequence[float]]
) -> tuple[float, ...]:
    mean = means(rows.values())
    show(title, ["list", *header], ([name, *row] for name, row in {**rows, MEAN: mean}.items()))
    return mean


def forms(lists: Sequence[ProtoList]) -> None:
    ours, theirs = {}, {}
    for source in lists:
        model = source.model()
        ours[source.name] = list_scores(source, model, REPEATS)
        given = (
            draws(source, 10, REPEATS),
            [first_questions(source, model, 25)],
            draws(source, None, 1),
        )
        few, asked, most = (
            distances([pair for one in x for pair in lingrex_peer.reconstructions(source, one)])
            for x in given
        )
        theirs[source.name] = few.normalised, asked.normalised, most.with_tones
    mean = ListScores(*_show("Proto-forms", ListScores._fields, ours))
    print(
        f"\nThe draft, against column majority: distance {mean.draft / mean.majority - 1:+.1%}, "
        f"B-cubed F {mean.draft_bcubed_f - mean.majority_bcubed_f:+.3f}"
    )
    _show("LingRex", ["given_10", "questions_25", "plain_with_tones_90"], theirs)


def siouan(_: Sequence[ProtoList]) -> None:
    (source,) = proto_lists(SIOUAN)
    majority = column_majority(source)
    row = (
        distances([(form, majority[number]) for number, form in source.experts.items()]).normalised,
        distances(answers(source, source.model(), [[]]).pairs).normalised,
    )
    show("Proto-Siouan", ["majority", "draft"], [row])
    clades = SIOUAN_CLADES | {"Ohio Valley": "Biloxi,Ofo,Tutelo", "Southeastern": "Biloxi,Ofo"}
    scores = subgroup_distances(source.lexicon, clades)
    tips = set(source.sites.languages)
    rows = {}
    for name, distance in scores.items():
        others = set(source.lexicon.languages.names) - {name} - _tips_of(name, tips)
        alone = ProtoList(name, source.lexicon, name, sorted(others))
        majority = column_majority(alone)
        pairs = [(form, majority[number]) for number, form in alone.experts.items()]
        rows[name] = distances(pairs).normalised, distance
    _show("Its subgroups", ["majority of its own daughters", "in one run"], rows)


def _tips_of(name: str, tips: set[str]) -> set[str]:
    members = [] if name in tips else SIOUAN_CLADES[name].split(",")
    return set().union(*(_tips_of(x, tips) for x in members)) or {name}


def laws(lists: Sequence[ProtoList]) -> None:
    header = ["by the laws", "without a law"]
    _show(
        "Held-out reflexes that are derived exactly",
        header,
        {x.name: derived_share(x) for x in lists},
    )
    stages = {"tune/latin": "Proto-Italic", "report/french": "Latin"}
    rows = (
        [name, *derived_in_one_daughter(data.folder("stages") / f"{name}.tsv", proto)]
        for name, proto in stages.items()
    )
    show("The same with one daughter", ["list", *header], rows)


def changes(_: Sequence[ProtoList]) -> None:
    counts, probabilities, are_right = Counter[str](), [], []
    for family in simulated_families(list(data.wordlists("train").values()), FAMILIES, seed=2):
        counts += (scored := Scored(family)).counts
        for key, change in scored.changes.changes.items():
            probabilities.append(change.probability or 0.0)
            are_right.append(key in scored.right)
    rows = [
        *shares(counts).items(),
        ("calibration error", calibration_error(probabilities, are_right)),
    ]
    show(f"Changes of {FAMILIES} simulated families", ["", "share"], rows)
    print(dict(counts))


def patterns(lists: Sequence[ProtoList]) -> None:
    rows = {}
    for source in lists:
        sites, hidden = split_sites(source.sites, MOST_SETS)
        ours = Patterns(sites)
        time = seconds(lambda x=sites: Patterns(Sites(x.languages, x.sets)), 5)  # type: ignore[misc]
        theirs, slow = lingrex_peer.copar(sites)
        methods = by_mixture(ours), by_lookup(usual_cells(ours)), by_lookup(theirs)
        right = (share_right(predict, hidden) for predict in methods)
        rows[source.name] = *right, len(ours), len(theirs), time, slow, slow / time
    header = [
        "right",
        "by lookup",
        "CoPaR",
        "patterns",
        "CoPaR",
        "seconds",
        "CoPaR",
        "times as fast",
    ]
    _show("Hidden cells of held-out sets", header, rows)


def scale(_: Sequence[ProtoList]) -> None:
    with TemporaryDirectory() as folder:
        source = data.folder("large") / "bowernpny.tsv"
        found = whole_command(source, Path(folder, "history"), words=["reconstruct"])
    show("The whole command on 190 languages", ["seconds", "GB"], [found], 2)


def main() -> None:
    lists = [source.cut_to(MOST_SETS) for source in proto_lists(REPORT)]
    for part in forms, siouan, laws, changes, patterns, scale:
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part(lists)


if __name__ == "__main__":
    main()
