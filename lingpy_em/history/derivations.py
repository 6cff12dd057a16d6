"""The form of each set at each node, and the way of each word down to its language."""

from collections.abc import Collection, Iterator

import numpy as np

from lingpy_em.history.change.steps import Passage
from lingpy_em.history.findings import Ancestor, Derivation, DerivedForm
from lingpy_em.history.sound_changes import SoundChanges
from lingpy_em.phonetics.form import Form
from lingpy_em.reflex.default.words import tidy


def ancestors(changes: SoundChanges, reconstructed: Collection[str]) -> Iterator[Ancestor]:
    """Give each set's form at each inner node from the highest where it is attested.

    :param reconstructed: The languages of the list whose words take an asterisk.
    """
    own, members = changes.descent.etymologies, changes.lineage.members
    nodes, sets, parents = (x.tolist() for x in (own.node, own.set_of, own.parent))
    for stage in np.flatnonzero(own.is_attested).tolist():
        protoform, forms = changes.protoforms[sets[stage]], dict[int, Form]()
        if nodes[stage] and own.is_attested[parent := parents[stage]]:
            form, after = (
                changes.forms[parent],
                {x.branch: x.after for x in changes.passages[stage].steps},
            )
            for node in own.nodes.between(nodes[parent], nodes[stage]):
                forms[node] = form = tidy(after.get(node, form))
        forms[nodes[stage]] = changes.forms[stage]
        for node, form in forms.items():
            name, member = own.nodes.clades[node].name, members[sets[stage]].get(node)
            if not node:
                yield Ancestor(protoform, name, protoform.text, protoform.segments, protoform.given)
            elif own.nodes.clades[node].children:
                mark = "?*" if member is None else "*" if name in reconstructed else ""
                form = member.form if member else form
                yield Ancestor(protoform, name, mark + "".join(form), form, member is not None)


def derivations(changes: SoundChanges) -> Iterator[Derivation]:
    """Give one for each word that stands for its language in a set."""
    own, clades = changes.descent.etymologies, changes.lineage.nodes.clades
    nodes, sets, parents = (x.tolist() for x in (own.node, own.set_of, own.parent))
    ways: dict[int, tuple[list[DerivedForm], str]] = {}
    for stage in np.flatnonzero(own.is_attested).tolist():
        name, form = clades[nodes[stage]].name, changes.forms[stage]
        if not nodes[stage] or parents[stage] not in ways:
            ways[stage] = [DerivedForm(form, name, None)], ""
            continue
        (earlier, astray), passage = ways[parents[stage]], changes.passages[stage]
        forms = earlier + [
            DerivedForm(tidy(x.after), clades[x.branch].name, changes.numbers[x.branch, x.place])
            for x in passage.steps
        ]
        # A boundary comes and goes with the transcriber.
        if [x for x in forms[-1].segments if x != "+"] != [x for x in form if x != "+"]:
            forms.append(DerivedForm(form, name, None))
            astray = astray or _astray(changes, passage, name)
        ways[stage] = forms, astray
        if own.is_known[stage]:
            member = changes.lineage.members[sets[stage]][nodes[stage]]
            yield Derivation(changes.protoforms[sets[stage]], member, forms, astray)


def _astray(changes: SoundChanges, passage: Passage, node: str) -> str:
    """Name the first step that does harm; or else what no step does."""
    for step in passage.steps:
        if step.gain < 0:
            change = changes.changes[step.branch, step.place]
            return (
                f"change {change.number} ({change.text}) gives {''.join(step.after)}, "
                f"but {node} does not show it"
            )
    slips = ", ".join(dict.fromkeys(f"{due} > {found}" for due, found in passage.slips))
    return f"no change gives {slips} in {node}" if slips else f"{node} adds or drops a part"
