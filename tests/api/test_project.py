"""`Project`, its decisions, and tables of them."""

import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lingpy_em import (
    Decision,
    InputError,
    Origin,
    Project,
    cognate_detect,
    export,
    read,
    reconstruct,
)
from lingpy_em.align.sets import SetAligner
from lingpy_em.data.gapped import gapless
from lingpy_em.detect.default.model import DefaultDetector
from lingpy_em.history.family import Family
from tests.helpers import EXAMPLE, ROOT, rows_of, run

POLYNESIAN = ROOT / "examples" / "polynesian.tsv"
LANGUAGES = "English", "German", "Dutch", "Swedish", "Italian", "Spanish", "French"
GERMANIC, ROMANCE = "Dutch English German Swedish", "French Italian Spanish"
CONCEPTS = "hand", "blood", "dog"


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    """Some concepts of the example, without its sets and its ids."""
    rows = [[x["DOCULECT"], x["CONCEPT"], x["IPA"]] for x in rows_of(EXAMPLE)]
    path = tmp_path_factory.mktemp("plain") / "words.tsv"
    lines = map("\t".join, [["DOCULECT", "CONCEPT", "IPA"], *rows])
    path.write_text("\n".join(lines), "utf-8")
    return path


@pytest.fixture(scope="module")
def _opened(plain):
    return Project(plain)


@pytest.fixture
def project(_opened):
    yield _opened
    while _opened.decisions:
        _opened.undo()


def grouping(analysis, concept="hand"):
    sets = analysis.exported().places().values()
    own = ([analysis.words[row] for row, _ in places] for places in sets)
    names = (sorted(w.language for w in words if w.concept == concept) for words in own)
    return sorted(filter(None, map(" ".join, names)))


def of(analysis, language, concept="hand"):
    (m,) = (m for row, m in analysis if analysis.words[row][1:3] == (language, concept))
    return m


def meaning(analysis):
    """All that the linguist has said, without ids and rows."""
    words = analysis.words
    judged, places = analysis.judged().places(), analysis.exported().places()
    sets = {frozenset(words[row][1:] for row, _ in places[set_id]) for set_id in judged}
    marks = {
        (
            words[row][1:],
            m.origin == Origin.WITHHELD,
            analysis.is_loan(row, m.span),
            m.given_alignment,
        )
        for row, m in analysis
    }
    return sets, marks


def table(save, *rows, name="decisions.tsv"):
    lines = ["DECISION|CONCEPT|WORDS|TO|NOTE|AUTHOR", *(x + "|" * (5 - x.count("|")) for x in rows)]
    return save("\n".join(lines).replace("|", "\t"), name)


@pytest.mark.parametrize(
    ("decision", "expected"),
    [
        (
            Decision("move", "hand", "French", to="English"),
            ["Dutch English French German Swedish", "Italian Spanish"],
        ),
        (Decision("merge", "hand", "French; Dutch"), [" ".join(sorted(LANGUAGES))]),
        (
            Decision("split", "hand", ["Dutch", "German hant"]),
            ["Dutch German", "English Swedish", ROMANCE],
        ),
        (
            Decision("set", "hand", "Dutch; English; German; French"),
            ["Dutch English French German", "Italian Spanish", "Swedish"],
        ),
        (Decision("withhold", "HAND", "swedish"), ["Dutch English German", ROMANCE]),
        (Decision("confirm", "hand"), [GERMANIC, ROMANCE]),
    ],
    ids=str,
)
def test_a_decision_changes_its_concept_alone_and_undo_restores_all(project, decision, expected):
    before = project.analysis
    project.apply(decision)
    assert grouping(project.analysis) == expected
    changed = zip(before.words, before.memberships, project.analysis.memberships, strict=True)
    assert {word.concept for word, old, new in changed if old != new} == {"hand"}
    assert project.undo() == decision
    after = project.analysis
    assert (after.memberships, after.mergers, after.last_id) == (
        before.memberships,
        before.mergers,
        before.last_id,
    )
    with pytest.raises(InputError, match="no decision to take back"):
        project.undo()


def test_a_decision_settles_only_the_sets_that_it_touches(project):
    project.apply(Decision("confirm", "hand", "German"))
    origins = Counter(of(project.analysis, name).origin for name in LANGUAGES)
    assert origins == {Origin.CHECKED: 4, Origin.GUESS: 3}
    project.apply(Decision("split", "hand", "French"))
    assert of(project.analysis, "Italian").origin == Origin.CHANGED


def test_the_larger_set_keeps_its_id_and_a_new_id_was_never_used(project):
    before = project.analysis
    project.apply(Decision("merge", "hand", "French; Dutch"))
    assert of(project.analysis, "French").set_id == of(before, "Dutch").set_id
    project.apply(Decision("split", "hand", "French; Italian; Spanish"))
    assert of(project.analysis, "French").set_id == before.last_id + 1
    project.apply(Decision("split", "hand", "Dutch; English; German"))
    assert of(project.analysis, "Dutch").set_id == of(before, "Dutch").set_id
    assert of(project.analysis, "Swedish").set_id == before.last_id + 2


def test_confidences_and_alignments_follow_as_in_a_run_on_the_output(project, tmp_path):
    sure = of(project.analysis, "French").confidence
    project.apply(Decision("move", "hand", "French", to="English"))
    moved = of(project.analysis, "French")
    assert moved.confidence < 0.5 < sure
    assert moved.next_best.set_id == of(project.analysis, "Italian").set_id
    assert len(moved.alignment) == len(of(project.analysis, "English").alignment)
    project.write(tmp_path / "out.tsv")
    again = of(Project(tmp_path / "out.tsv").analysis, "French")
    assert again.alignment == moved.alignment and again.confidence < 0.5


def test_each_thing_is_made_once(plain, monkeypatch):
    calls = Counter()

    def counted(owner, name):
        original = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *x, **y: calls.update([owner]) or original(*x, **y))

    counted(DefaultDetector, "fit"), counted(SetAligner, "__init__"), counted(Family, "__init__")
    project = Project(plain, jobs=1)
    assert not calls
    assert project.alignments and project.history.laws and project.report() and project.groups
    project.apply(Decision("split", "hand", "French"))
    assert project.alignments and project.summary()
    assert calls == {DefaultDetector: 1, SetAligner: 1, Family: 1}


def test_a_mended_form_keeps_its_set_and_goes_by_both_names(project, tmp_path):
    project.apply(Decision("form", "hand", "German hant", to="hɛndə"))
    mended = of(project.analysis, "German")
    assert gapless(mended.alignment) == tuple("hɛndə") and mended.confidence is None
    assert grouping(project.analysis) == [GERMANIC, ROMANCE]
    project.apply(Decision("loan", "hand", "German hant"))
    project.apply(Decision("confirm", "hand", "German hɛndə"))
    project.write(tmp_path / "out.tsv")
    row = rows_of(tmp_path / "out.tsv")[1]
    assert (row["IPA"], row["TOKENS"], row["LOAN"]) == ("hɛndə", "h ɛ n d ə", "true")


def test_a_rejected_loan_is_no_suspect(plain):
    project = Project(plain, donor="French")
    project.apply(Decision("loan", "hand", "Italian"))
    assert project.final_analysis().suspected_loans[4].probability == 1
    project.apply(Decision("inherited", "hand", "Italian"))
    assert "as inherited" in project.final_analysis().suspected_loans[4].reason
    assert not project.analysis.loans


def test_a_shifted_gap_leaves_the_other_rows_as_they_were(project):
    project.apply(Decision("alignment", "hand", "German", to="h a n - t"))
    rows = [of(project.analysis, name).given_alignment for name in ("German", "English")]
    assert rows == [tuple("han-t"), tuple("hænd-")]


@pytest.mark.parametrize(
    ("decision", "message"),
    [
        (("move", "hands", "German", "French"), "no concept 'hands' .did you mean 'hand'"),
        (
            ("move", "hand", "German", "Frensh"),
            "no word 'Frensh' for ‘hand’ .did you mean 'French'",
        ),
        (("split", "hand", "Dutch; German hund"), "the list has German hant"),
        (("split", "hand", "German #2"), "these sets are of whole words"),
        (("alignment", "hand", "German", "h a - t"), "is not 'h a n t'"),
        (("form", "hand", "German", "?"), "has no sound"),
        (("form", "hand", "German", "pa" * 51), "sounds in a word"),
        (("mvoe", "hand", "German"), "did you mean 'move'"),
        (("move", "hand", "German"), "needs a word of the other set"),
        (("merge", "hand", "German"), "needs two words"),
        (("split", "hand", "German", "French"), "takes nothing under TO"),
    ],
)
def test_a_wrong_decision_is_refused_and_changes_nothing(project, decision, message):
    before = project.analysis.memberships
    with pytest.raises(InputError, match=message):
        project.apply(Decision(*decision))
    assert project.sheet.memberships == list(before) and not project.decisions


def test_synonyms_morphemes_and_other_concepts_are_named(save):
    words = "A\tsun\tp a + t i", "A\tsun\tk o", "B\tsun\tp a + l u", "A\tday\tt i", "B\tday\tm e"
    project = Project(save("\n".join(["DOCULECT\tCONCEPT\tTOKENS", *words])), partial=True)
    for name, message in ("A", "may be A ko or A pa.ti"), ("B", "from #1 to #2"):
        with pytest.raises(InputError, match=message):
            project.apply(Decision("split", "sun", name))
    project.apply(Decision("move", "sun", "A pa+ti #2", to="A ‘day’"))
    assert project.sets[1][1] == project.sets[4][0] != project.sets[1][0]
    project.apply(Decision("loan", "sun", "B #2"))
    assert [x < 0 for x in project.sets[3]] == [False, True]
    project.apply(Decision("inherited", "sun", "B"))
    assert min(project.sets[3]) > 0
    project.apply(Decision("inherited", "sun", "B #1"))
    assert project.sheet.loan_marks[2] is False
    with pytest.raises(InputError, match="more or fewer morphemes"):
        project.apply(Decision("form", "sun", "B", to="p a l u"))


def test_a_withheld_word_can_be_moved_back(project):
    project.apply(Decision("withhold", "hand", "Dutch"))
    project.apply(back := Decision("move", "hand", "Dutch", to="German"))
    assert grouping(project.analysis) == [GERMANIC, ROMANCE]
    assert str(back) == "move ‘hand’ Dutch to German"
    assert str(Decision("confirm", "hand")) == "confirm ‘hand’"


words = st.lists(st.sampled_from(LANGUAGES), min_size=2, max_size=4, unique=True)
concepts = st.sampled_from(CONCEPTS)
DECISIONS = st.one_of(
    st.builds(lambda c, w: Decision("move", c, w[0], to=w[1]), concepts, words),
    st.builds(Decision, st.sampled_from(["merge", "split", "set", "confirm"]), concepts, words),
    st.builds(
        lambda k, c, w: Decision(k, c, w[0]),
        st.sampled_from(["withhold", "loan", "inherited"]),
        concepts,
        words,
    ),
    st.builds(lambda c, w: Decision("form", c, w[0], to="pata"), concepts, words),
)


@settings(max_examples=15)
@given(st.lists(DECISIONS, min_size=1, max_size=6), st.sampled_from(["out.tsv", "out"]))
def test_any_decisions_survive_an_output_and_a_new_detection(_opened, tmp_path_factory, made, name):
    before, output = _opened.analysis, tmp_path_factory.mktemp("x") / name
    try:
        for decision in made:
            _opened.apply(decision)
        said = meaning(_opened.analysis)
        _opened.write(output)
    finally:
        while _opened.decisions:
            _opened.undo()
    assert meaning(_opened.analysis) == meaning(before)
    assert meaning(cognate_detect(output).analysis) == said


def test_decisions_overrule_the_list_s_own_sets_in_every_later_command(tmp_path):
    project = Project(EXAMPLE)
    project.apply(Decision("move", "hand", "French", to="English"))
    project.write(output := tmp_path / "out.tsv")
    assert [x["COGID"] for x in rows_of(output)] == [x["COGID"] for x in rows_of(EXAMPLE)]
    for later in Project(output).chosen, cognate_detect(output, known=True).analysis:
        assert grouping(later) == grouping(project.analysis) != [GERMANIC, ROMANCE]


def test_a_table_holds_for_a_list_in_another_order_and_twice(project, plain, save, tmp_path):
    project.apply(Decision("form", "hand", "German hant", to="hand", note="=typo", author="MK"))
    project.apply(Decision("move", "hand", "French", to="German hant"))
    project.write_decisions(saved := tmp_path / "saved.csv")
    header, *lines = plain.read_text("utf-8").splitlines()
    other = save("\n".join([header, *random.Random(0).sample(lines, len(lines))]))
    done = run("lingpy-em", "detect", other, "--decisions", saved, "-o", tmp_path / "out.tsv")
    assert "Decisions applied: 2" in done.stdout, done.stderr
    again = Project(tmp_path / "out.tsv", decisions=saved)
    assert meaning(again.analysis) == meaning(project.analysis)
    assert again.decisions == project.decisions
    assert of(again.analysis, "German").confidence is not None


@pytest.mark.parametrize("added", [[], [("Frisian", "hand", "hɔːn")]])
def test_decisions_on_an_output_are_about_its_sets_whatever_a_new_detection_finds(
    project, save, tmp_path, added
):
    project.write(tmp_path / "first.tsv")
    rows = rows_of(tmp_path / "first.tsv")
    for word in added:
        cells = dict(zip(("DOCULECT", "CONCEPT", "IPA"), word, strict=True))
        rows.append(dict.fromkeys(rows[0], "") | cells)
    source, made = save(rows), [Decision("confirm", "hand"), Decision("split", "blood", "Dutch")]
    shown = Project(source, sets="detected")
    for decision in made:
        shown.apply(decision)
    anew = cognate_detect(source, decisions=made, threshold=0.999).analysis
    for concept in "hand", "blood":
        assert grouping(anew.judged(), concept) == grouping(shown.analysis.judged(), concept)
    assert len(grouping(anew.judged())) == 2


def test_a_decision_on_an_excluded_language_is_refused_as_such(plain):
    with pytest.raises(InputError, match="for ‘hand’, since French is excluded"):
        cognate_detect(
            plain, decisions=Decision("split", "hand", "french"), exclude_language="French"
        )


def test_disputed_words_stay_guesses_that_a_new_detection_may_regroup(project, save, tmp_path):
    project.write(base := tmp_path / "base.tsv")
    tables = [table(save, x, name=f"{x[0]}.tsv") for x in ("confirm|hand", "split|hand|French")]
    result = cognate_detect(base, decisions=tables, threshold=0.999)
    assert not result.analysis.judged() and grouping(result.analysis) != [GERMANIC, ROMANCE]
    assert "disagree, so none of them was followed" in result.summary()


def test_a_wrong_row_is_named_and_a_table_is_never_replaced(plain, save):
    path = table(save, "confirm|hand", "move|hand|Frensh|German")
    with pytest.raises(InputError, match=r"decisions.tsv, row 3: there is no word 'Frensh'"):
        cognate_detect(plain, decisions=path)
    with pytest.raises(InputError, match="is the input"):
        cognate_detect(plain, decisions=table(save, "confirm|hand"), output=path, force=True)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("move|hand|French|English", "confirm|hand"),
        ("merge|hand|French; English", "split|hand|Dutch"),
        ("move|hand|French|English", "split|hand|French"),
        ("withhold|hand|French", "set|hand|French; Italian; Spanish"),
        ("loan|hand|French", "inherited|hand|French"),
        ("form|hand|French|mɛ", "form|hand|French|man"),
        ("alignment|hand|German|h a n - t", "alignment|hand|German|- h a n t"),
    ],
)
def test_where_colleagues_disagree_both_are_named_and_neither_is_chosen(
    project, plain, save, ours, theirs
):
    ann = table(save, ours + "|" * (5 - ours.count("|")) + "Ann", "split|blood|Dutch", name="a.tsv")
    bob = table(save, "split|blood|Dutch", theirs, "withhold|dog|Dutch", name="b.tsv")
    together = Project(plain, decisions=[bob, ann])
    (line,) = (x for x in together.summary().splitlines() if "AGAINST" in x)
    assert f"(Ann, {ann}, row 2)" in line and f"({bob}, row 3)" in line
    project.apply(Decision("split", "blood", "Dutch"))
    project.apply(Decision("withhold", "dog", "Dutch"))
    assert meaning(together.analysis) == meaning(project.analysis)


def test_two_corrected_outputs_are_combined(project, save, tmp_path):
    project.write(base := tmp_path / "base.tsv")
    ann, bob = rows_of(base), rows_of(base)
    ann[6]["COGID"], bob[5]["COGID"] = ann[0]["COGID"], "new"  # ‘hand’: French; Spanish
    for rows, concept in (ann, "blood"), (bob, "dog"):
        next(x for x in rows if (x["DOCULECT"], x["CONCEPT"]) == ("Dutch", concept))["COGID"] = (
            "new"
        )
    bob[1]["IPA"] = "hand"
    together = Project(base, decisions=[save(ann, "ann.tsv"), save(bob, "bob.tsv")])
    sets = together.analysis
    assert "Dutch" in grouping(sets, "blood") and "Dutch" in grouping(sets, "dog")
    assert of(sets, "Dutch", "blood").set_id != of(sets, "Dutch", "dog").set_id
    assert grouping(sets) == [GERMANIC, ROMANCE] and "AGAINST" in together.summary()
    assert together.lexicon.words[1].spelling == "hand"


def test_a_copy_overrules_no_edit_that_it_has_not_seen_and_names_what_it_takes_back(
    project, save, tmp_path
):
    project.apply(Decision("split", "dog", "Dutch"))
    project.write(base := tmp_path / "base.tsv")
    ours, theirs = rows_of(base), rows_of(base)
    ours[1]["COGID"], theirs[1]["CHECKED"] = "new", "x"
    next(x for x in theirs if (x["DOCULECT"], x["CONCEPT"]) == ("Dutch", "dog"))["EM_ORIGIN"] = (
        "guess"
    )
    together = Project(save(ours, "ours.tsv"), decisions=save(theirs, "theirs.tsv"))
    assert "German" in grouping(together.analysis) and "AGAINST" in together.summary()
    assert "theirs.tsv has words without the judgement" in together.summary()


def test_a_decision_that_another_makes_impossible_is_a_disagreement(plain, save):
    ann = table(save, "split|hand|German", name="a.tsv")
    bob = table(save, "alignment|hand|German; Dutch|h a n - t; h ɑ n t -", name="b.tsv")
    together = Project(plain, decisions=[ann, bob])
    assert not together.decisions and "AGAINST" in together.summary()


def test_saved_decisions_on_a_form_that_was_mended_twice_read_back(project, plain, tmp_path):
    project.apply(Decision("alignment", "hand", "German", to="h a n - t"))
    project.apply(Decision("form", "hand", "German hant", to="hand"))
    project.apply(Decision("loan", "hand", "German hand"))
    project.apply(Decision("confirm", "hand", "German hand"))
    project.apply(Decision("form", "hand", "German hand", to="hanθ"))
    project.write_decisions(saved := tmp_path / "saved.tsv")
    assert meaning(Project(plain, decisions=saved).analysis) == meaning(project.analysis)


def test_the_numbers_of_the_list_s_own_column_keep_their_meaning():
    project, own = Project(EXAMPLE, sets="detected"), read(EXAMPLE).judgements()
    for kind, names in ("merge", "German; French"), ("split", "French; Italian; Spanish"):
        project.apply(Decision(kind, "hand", names))
    for name in "German", "French":
        assert of(project.analysis, name).set_id == of(own, name).set_id


def test_an_output_with_decisions_is_not_lost_and_can_be_saved_again(plain, save, tmp_path):
    cognate_detect(plain, decisions=Decision("split", "hand", "Dutch"), output=tmp_path / "a.tsv")
    rows, decided = rows_of(tmp_path / "a.tsv"), (tmp_path / "a.tsv").read_bytes()
    cognate_detect(plain, output=tmp_path / "a.tsv", force=True)
    assert (tmp_path / "replaced" / "a.tsv").read_bytes() == decided
    rows[5]["COGID"] = "new"
    project = Project(path := save(rows))
    for name in "German", "English":
        project.apply(Decision("split", "hand", name))
        project.write(path, force=True)
    assert meaning(Project(path).analysis) == meaning(project.analysis)


def test_a_proto_form_stays_with_its_set(project):
    project.apply(Decision("proto-form", "hand", "English", to="*handu"))
    project.apply(Decision("proto-form", "hand", "Italian", to="*manu"))
    with pytest.raises(InputError, match=r"would have \*handu and \*manu"):
        project.apply(Decision("merge", "hand", "Italian; English"))
    project.apply(Decision("move", "hand", "Italian", to="English"))
    given = {x.text: len(x.reflexes) for x in project.history.protoforms if x.given}
    assert given == {"*handu": 5, "*manu": 2}


def test_exports_follow_decisions():
    def sets(*decisions):
        return int(export(EXAMPLE, "beast", decisions=decisions).notes[0].split()[-2])

    assert sets(Decision("split", "hand", "Dutch")) == sets() + 1


def test_a_proto_form_and_a_proto_sound_steer_the_history():
    project = Project(read(POLYNESIAN, exclude_language="Proto-Polynesian"))

    def five():
        return next(x for x in project.history.protoforms if x.concepts == ["five"])

    assert not five().given
    project.apply(Decision("proto-form", "five", "Maori", to="*nima"))
    assert (five().text, five().given) == ("*nima", True)
    project.undo()
    assert not five().given
    sound = Decision("proto-sound", words="Hawaiian k; Maori t", to="*d")
    (pattern,) = (x for x in reconstruct(POLYNESIAN, decisions=sound).patterns if x.given)
    assert (pattern.proto, pattern.reflexes["Samoan"]) == ("d", "t")
