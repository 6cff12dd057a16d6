import csv
import re

import pytest

from lingpy_em import InputError, check, fill, read
from lingpy_em.reflex.departures import PART, SET, SOUND
from lingpy_em.reflex.possible import PossibleForms
from testbed.data import lexicon_of
from tests.helpers import EXAMPLE, descendants, family, shuffled_text

WORDS = family(80, replaced=0).words
FORMS = {(word.language, word.concept): word.segments for word in WORDS}
STRANGER = ("w", "ʊ", "z", "ʊ", "f")


def edited(changes=(), added=(), judged=True):
    """The family with other forms, which are in no set if unrelated; None removes a word."""
    changes = dict(changes)
    words = [w._replace(segments=changes.get(w[1:3], w.segments)) for w in WORDS]
    labelled = [(w, "2" if w.segments == STRANGER else "1") for w in words if w.segments]
    labelled += [(WORDS[0]._replace(language=a, concept=b, segments=c), "1") for a, b, c in added]
    return lexicon_of("family", [(word, label * judged) for word, label in labelled])


@pytest.mark.parametrize("judged", [True, False])
def test_a_missing_word_is_predicted_with_its_reasons(judged):
    (found,) = fill(edited({("Gamma", "c3"): None}, judged=judged)).rows
    assert (found.language, found.concepts, found.form) == ("Gamma", ["c3"], FORMS["Gamma", "c3"])
    assert found.probability > 0.7 > sum(p for _, p in found.alternatives) > 0
    assert (found.recorded, found.similar) == ([], None)
    assert {member.word.language for member in found.based_on} == {"Alpha", "Beta", "Delta"}
    assert sum((sound.segments for sound in found.sounds), ()) == found.form
    first = found.sounds[0].correspondences[0]
    assert first.segment == FORMS[first.language, "c3"][0]
    others = [form for (name, c), form in FORMS.items() if name == first.language and c != "c3"]
    assert first.agreeing == first.total == sum(form.count(first.segment) for form in others)


def test_a_replaced_word_and_a_shifted_meaning():
    reflex = FORMS["Beta", "c5"]
    lexicon = edited({("Beta", "c5"): STRANGER}, [("Beta", "new sense", (*reflex, "n"))])
    (found,) = (row for row in fill(lexicon, language="beta").rows if row.concepts == ["c5"])
    assert found.form == reflex
    assert [word.segments for word in found.recorded] == [STRANGER]
    assert found.similar.concept == "new sense"


def test_a_proto_language_is_one_more_language():
    given = [("Proto", f"c{n}", FORMS["Alpha", f"c{n}"]) for n in range(30)]
    starred = [(name, concept, ("*" + form[0], *form[1:])) for name, concept, form in given]
    rows = fill(edited({("Alpha", f"c{n}"): None for n in range(80)}, starred)).rows
    assert len(rows) == 50
    assert all(row.form == FORMS["Alpha", row.concepts[0]] for row in rows)


def test_the_list_is_ordered_and_can_be_cut():
    rows = fill(EXAMPLE).rows
    assert [row.chance for row in rows] == sorted((row.chance for row in rows), reverse=True)
    chosen = fill(EXAMPLE, language=["German", "Spanish"], top=7).rows
    assert chosen == [row for row in rows if row.language in ("German", "Spanish")][:7]


@pytest.mark.parametrize("work", [fill, check])
def test_neither_row_order_nor_cores_have_a_bearing(work, save, tmp_path):
    work(EXAMPLE, output=tmp_path / "a.tsv", jobs=1)
    work(save(shuffled_text(EXAMPLE.read_text("utf-8"))), output=tmp_path / "b.tsv", jobs=2)
    assert (tmp_path / "a.tsv").read_bytes() == (tmp_path / "b.tsv").read_bytes()


@pytest.mark.parametrize("work", [fill, check])
def test_predictions_cannot_pass_for_records(work, save, tmp_path):
    source = save(
        EXAMPLE.read_text("utf-8").replace("\tblood\t", "\t=1+1\t").replace("German", "@G")
    )
    work(source, output=tmp_path / "list.csv", **{"all_sets": True} if work is fill else {})
    with (tmp_path / "list.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert all(row["PREDICTED"].startswith("?") for row in rows)
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row.values())
    assert "'=1+1" in {row["CONCEPT"] for row in rows}
    with pytest.raises(InputError, match="a list of predictions"):
        read(tmp_path / "list.csv")


def test_a_typo_and_a_loan_head_the_check():
    typo = ("w", *FORMS["Delta", "c7"][1:])
    loan = next(f for (name, c), f in FORMS.items() if name == "Alpha" and {"k", "a"} <= set(f))
    concept = next(c for (_, c), form in FORMS.items() if form == loan)
    rows = check(edited({("Delta", "c7"): typo, ("Gamma", concept): loan})).rows
    assert len(rows) == len(WORDS)
    top = {row.member.word[1:3]: row for row in rows[:2]}
    assert set(top) == {("Delta", "c7"), ("Gamma", concept)}
    assert top["Delta", "c7"].departures == [(("w",), FORMS["Delta", "c7"][:1])]


def test_a_word_has_no_bearing_on_its_own_prediction():
    def prediction(lexicon):
        (row,) = (r for r in check(lexicon, language="Delta").rows if r.member.word.concept == "c7")
        return row

    odd, usual = prediction(edited({("Delta", "c7"): ("ʘ", "ø", "ʘ")})), prediction(edited())
    assert odd.expected == usual.expected
    assert odd.probability == pytest.approx(usual.probability, abs=0.02)


STEM = FORMS["Delta", "c7"]


@pytest.mark.parametrize(
    ("form", "kind", "departures"),
    [
        (STEM, "", []),
        ((*STEM[:2], "+", *STEM[2:]), "", []),
        (("ˈ" + STEM[0], *STEM[1:]), "", [(("ˈ" + STEM[0],), STEM[:1])]),
        (("w", *STEM[1:]), SOUND, [(("w",), STEM[:1])]),
        ((*STEM, "+", *STRANGER), PART, [(STRANGER, ())]),
        (("z", "ʊ", "+", *STEM), PART, [(("z", "ʊ"), ())]),
        ((*STEM, "z", "ʊ"), PART, [(("z", "ʊ"), ())]),
        (STEM[:-2], PART, [((), STEM[-2:])]),
        (("w", *STEM[1:], "+", "z", "ʊ"), SOUND, [(("w",), STEM[:1]), (("z", "ʊ"), ())]),
        (("w", "ʊ", "z", "ʊ"), SET, [(("w", "ʊ", "z", "ʊ"), STEM)]),
    ],
)
def test_the_kinds_of_doubt(form, kind, departures):
    rows = check(edited({("Delta", "c7"): form}), language="Delta").rows
    (row,) = (x for x in rows if x.member.word.concept == "c7")
    assert (row.kind, row.departures) == (kind, departures)
    assert (row.bits > 0) == (kind in (SOUND, SET))


def test_a_compound_does_not_hide_a_typo():
    typo = ("w", *STEM[1:])
    alone, compound = (
        check(edited({("Delta", "c7"): form})).rows[0] for form in (typo, (*typo, "+", *STRANGER))
    )
    assert compound.bits == pytest.approx(alone.bits, abs=0.5)


@pytest.mark.parametrize(
    ("form", "is_possible"),
    [
        ("k a ⁵⁵ + t u ¹³", True),
        ("¹³ + t u ¹³", False),
        ("k a ⁵⁵ + ⁵⁵", False),
        ("s ⁵⁵ + t u ¹³", False),
        ("w w a ⁵⁵", False),
        ("p s a ⁵⁵", False),
        ("ˈk ˈa ⁵⁵", False),
        ("p w a ⁵⁵", True),
    ],
)
def test_a_slip_in_the_records_does_not_make_a_form_possible(form, is_possible):
    onsets = [*"ptksmnw", "k w", "t w"]
    words = [f"{c} {v} {tone}" for c in onsets for v in "aiu" for tone in ("⁵⁵", "¹³")]
    words += [f"{a} + {b}" for a, b in zip(words, words[::-1], strict=True)] + ["t a ⁵⁵ + ¹³"]
    possible = PossibleForms(tuple(word.split()) for word in words)
    assert (tuple(form.split()) in possible) == is_possible


def test_a_second_word_in_a_set_is_checked_too():
    rows = check(edited(added=[("Delta", "c7", ("w", *STEM[1:]))])).rows
    assert len(rows) == len(WORDS) + 1
    assert (rows[0].member.form, rows[0].expected, rows[1].kind) == (("w", *STEM[1:]), STEM, "")


@pytest.mark.parametrize("work", [fill, check])
def test_a_list_with_notes_is_not_replaced_though_it_lacks_newer_columns(work, tmp_path):
    path = tmp_path / "list.tsv"
    work(EXAMPLE, output=path, top=2)
    fill(EXAMPLE, output=path, top=2, force=True)
    path.write_text(path.read_text("utf-8").replace("PRESENCE", "HEARD"), "utf-8")
    with pytest.raises(InputError, match="has columns of your own"):
        work(EXAMPLE, output=path, force=True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"language": "Germn"}, "has no language 'Germn' .did you mean 'German'"),
        ({"top": 0}, "top must be"),
        ({"output": "list.xlsx"}, r"end its name in \.tsv or \.csv"),
        ({"output": EXAMPLE, "force": True}, "is the input"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(InputError, match=message):
        fill(EXAMPLE, **options)


def test_a_list_with_one_shared_set(save):
    path = save("DOCULECT\tCONCEPT\tIPA\tCOGID\nA\tI\tmi\t1\nB\tI\tme\t1\nA\twe\tnu\t2\n")
    assert [row.language for row in fill(path).rows] == ["B"]
    assert len(check(path).rows) == 2


def test_a_word_that_is_as_predicted_is_no_surprise(data):
    rows = check(data / "train" / "leekoreanic.tsv", language="Gangwon").rows
    exact = [row for row in rows if row.expected == row.member.form]
    assert exact and not any(row.bits or row.departures for row in exact)


def test_a_pasted_prediction_is_no_record():
    (found,) = fill(edited({("Gamma", "c3"): ("?", *FORMS["Gamma", "c3"])})).rows
    assert (found.language, found.recorded) == ("Gamma", [])


def test_nothing_is_predicted_for_an_unrelated_language():
    stranger = [(w._replace(language="Far"), "2") for w in WORDS if w.language == "Alpha"]
    result = fill(lexicon_of("family", [(word, "1") for word in WORDS] + stranger))
    assert not result.rows
    assert "share too few sets with others: Far" in result.summary()


def test_the_list_begins_with_what_the_nearest_relatives_have_and_leaves_out_the_rest(save):
    rows = descendants({name: [] for name in "ABCXYZ"}, 80)
    for row in rows:  # the two branches have their own words for most concepts
        if row["DOCULECT"] in "XYZ" and row["COGID"] > 25:
            row |= {"COGID": row["COGID"] + 100, "TOKENS": "w " + row["TOKENS"][2:]}
    source = save([x for x in rows if (x["DOCULECT"], x["CONCEPT"]) != ("A", "c50")])
    (found,) = fill(source, language="A").rows
    assert (found.concepts, found.set_id) == (["c50"], "51") and found.presence > 0.9
    first, *others = fill(source, language="A", all_sets=True).rows
    assert first == found and len(others) > 40 and max(x.presence for x in others) < 0.05


def test_no_form_has_a_shape_that_the_language_avoids(save):
    rows = descendants({"A": [], "B": [], "Open": []}, 120)
    for row in (x for x in rows if x["COGID"] <= 10):
        row["TOKENS"] = "k l " + row["TOKENS"][2:]
    found = fill(save([x for x in rows if x["DOCULECT"] != "Open" or x["COGID"] > 10])).rows
    forms = [form for x in found for form in (x.form, *(other for other, _ in x.alternatives))]
    assert len(found) == 10
    assert all(re.fullmatch("([^aeiou][aeiou])*", "".join(form)) for form in forms) and any(forms)
