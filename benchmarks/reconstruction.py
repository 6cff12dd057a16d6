"""Proto-forms, patterns and sound laws, beside column majority and LingRex.

python -m benchmarks.reconstruction [forms] [laws] [patterns] [scale]
"""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import lingrex_peer
from benchmarks.commands import whole_command
from lingpy_em.align.patterns import Patterns
from lingpy_em.align.sites import Sites
from lingpy_em.history.reconstruction.model import ProtoModel
from testbed import data
from testbed.patterns_and_laws import (
    by_lookup,
    by_mixture,
    derived_share,
    law_counts,
    share_right,
    simulated_families,
    split_sites,
    usual_cells,
)
from testbed.protoforms import (
    REPORT,
    ListScores,
    ProtoList,
    distances,
    draws,
    first_questions,
    list_scores,
    proto_lists,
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
        model = ProtoModel(source.patterns, source.tree)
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


def laws(lists: Sequence[ProtoList]) -> None:
    families = simulated_families(list(data.wordlists("train").values()), FAMILIES, seed=2)
    right, stated, found, due = map(sum, zip(*map(law_counts, families), strict=True))
    row = FAMILIES, due, right / stated, found / due
    show("Laws of simulated families", ["families", "true changes", "precision", "recall"], [row])
    rows = {x.name: derived_share(x, ProtoModel(x.patterns, x.tree)) for x in lists}
    _show("Held-out reflexes that are derived exactly", ["by the laws", "without a law"], rows)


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
    for part in forms, laws, patterns, scale:
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part(lists)


if __name__ == "__main__":
    main()
