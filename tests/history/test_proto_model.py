"""The model of proto-forms, in what the networks do not decide alone."""

import numpy as np
import pytest

from lingpy_em import read
from lingpy_em.align.sites import LOST
from lingpy_em.history.reconstruction.model import ProtoModel
from lingpy_em.history.reconstruction.steering import NOTHING, Steering, aligned_with
from lingpy_em.support.workers import Workers
from testbed.protoforms import ProtoList
from tests.helpers import descendants


def source_of(save, changes):
    return ProtoList("family", read(save(descendants({"Old": [], **changes}, 60))), "Old")


def test_in_doubt_a_draft_keeps_a_sound(save, monkeypatch):
    source = source_of(save, {"A": [], "B": [], "C": [("l ", "")], "D": [("l ", "")]})
    lost = ProtoModel(source.patterns, source.tree).draft.shares[:, LOST]
    monkeypatch.setattr("lingpy_em.history.reconstruction.model.LOSS_IN_DRAFT", 1)
    draft = ProtoModel(source.patterns, source.tree).draft
    assert (lost < 0.95 * draft.shares[:, LOST]).all()


def test_a_form_that_no_daughter_could_have_gives_way_to_one_of_a_usual_shape(save):
    source = source_of(save, {"A": [], "B": []})
    model = ProtoModel(source.patterns, source.tree)
    guess, vowel = model.guess({}, Workers(1)), model.slots.starts[0] + 2
    ((whole, *_),) = model.spelt(guess, [0])
    guess.choices.candidates[vowel, :2] = NOTHING, whole.labels[2]
    guess.choices.shares[vowel] = 0
    guess.choices.shares[vowel, :2] = 0.7, 0.3
    assert model.spelt(guess, [0])[0][0].form == whole.form


@pytest.mark.parametrize("faithful", "AB")
def test_the_language_that_agrees_with_the_linguist_s_forms_is_trusted(save, faithful):
    shifts = [("p", "f"), ("t", "θ"), ("k", "x"), ("s", "h")]
    source = source_of(save, {name: [] if name == faithful else shifts for name in "AB"})
    model, given = ProtoModel(source.patterns, source.tree), dict(list(source.experts.items())[:30])
    rows, asked = aligned_with(source.sites, given), range(30, len(source.sites.sets))
    steering = Steering(model.evidence, model.draft, rows, asked, Workers(1))
    shares = steering.inputs["trusted_share"]
    trusted = steering.candidates[np.arange(len(shares)), shares.argmax(1)][shares.max(1) > 0]
    sounds = {sound for label in trusted.tolist() for sound in steering.labels[label]}
    assert set("ptks") <= sounds and sounds.isdisjoint("fθxh")
