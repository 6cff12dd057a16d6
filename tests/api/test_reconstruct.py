"""`lingpy-em reconstruct`: the draft, the linguist's steering, the tree, and the folder."""

import csv
import random
import re
import shutil

import newick
import pytest

from lingpy_em import InputError, export, fill, read, reconstruct
from tests.helpers import ROOT, contents, descendants, rows_of, run, shuffled_text

POLYNESIAN = ROOT / "examples" / "polynesian.tsv"
DAUGHTERS = {"A": [("t", "k")], "B": [("p", "f")], "C": [("p", "f"), ("l", "r")], "D": []}


def forms_of(found):
    return {x.concepts[0]: x.text for x in found.protoforms}


def edit(path, change):
    rows = rows_of(path)
    for row in rows:
        row |= change(row) or {}
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter="\t")
        writer.writeheader()
        writer.writerows(rows)


@pytest.fixture
def words(save):
    return save(descendants(DAUGHTERS, 60))


@pytest.fixture
def folder(words, tmp_path):
    reconstruct(words, output=tmp_path / "out")
    return tmp_path / "out"


def test_the_command_drafts_polynesian_as_a_textbook_has_it(tmp_path):
    done = run(
        "cldfbench", "em.reconstruct", POLYNESIAN, "--outgroup", "Tongan", "-o", tmp_path / "x"
    )
    assert done.returncode == 0 and "This is a draft" in done.stdout
    forms = {x["CONCEPT"]: x for x in rows_of(tmp_path / "x" / "protoforms.tsv")}
    assert [forms[x]["PROTOFORM"] for x in ("rain", "fish", "sky")] == ["?*ʔuha", "?*ika", "?*laŋi"]
    assert {x["ORIGIN"] for x in forms.values()} == {"guess"}
    laws = {x["LAW"] for x in rows_of(tmp_path / "x" / "laws.tsv") if x["LANGUAGE"] == "Hawaiian"}
    assert laws >= {"*t > k", "*k > ʔ", "*ŋ > n", "*h > ∅", "*ʔ > ∅"}
    (chain,) = (
        x
        for x in rows_of(tmp_path / "x" / "changes.tsv")
        if x["CHANGE"] == "*k > ʔ" and x["BRANCH"] == "Hawaiian"
    )
    assert chain["PRECEDES"] and "not" in chain["PROOF"]
    (tree,) = newick.read(tmp_path / "x" / "tree.nwk")
    sides = {" ".join(sorted(x.get_leaf_names())) for x in tree.descendants}
    assert sides == {"Tongan", "Hawaiian Maori Samoan"}


def test_germanic_has_the_high_german_shift_and_keeps_what_all_daughters_show(data):
    path = data / "suite" / "indoeuropean.tsv"
    kept = "DANISH DUTCH ELFDALIAN ENGLISH FAROESE GERMAN ICELANDIC NORWEGIAN_RIKSMAL OLD_NORSE"
    others = set(read(path).languages.names) - {*kept.split(), "OLD_SWEDISH", "SWEDISH"}
    found = reconstruct(path, exclude_language=sorted(others))
    german = {(x.source, x.outcome) for x in found.laws if x.language == "GERMAN"}
    assert {("t", "ts"), ("θ", "d")} <= german
    assert forms_of(found)["hand"].startswith("?*h") and "sk" in forms_of(found)["fish"]


def test_no_table_of_the_folder_is_taken_for_a_wordlist(folder):
    for table in folder.glob("*.tsv"):
        with pytest.raises(InputError):
            read(table)


def test_the_result_is_the_same_for_any_order_of_rows_and_any_number_of_cores(save, tmp_path):
    other = save(shuffled_text(POLYNESIAN.read_text("utf-8")), "polynesian.tsv")
    reconstruct(POLYNESIAN, proto="Proto-Polynesian", output=tmp_path / "a", jobs=1)
    reconstruct(other, proto="Proto-Polynesian", output=tmp_path / "b", jobs=2)
    assert contents(tmp_path / "a") == contents(tmp_path / "b")


def test_names_have_no_bearing_on_the_forms(save):
    names = {"Tongan": "A", "Samoan": "B", "Maori": "Y", "Hawaiian": "Z"}
    text = POLYNESIAN.read_text("utf-8")
    for old, new in names.items():
        text = text.replace(old, new)
    first, second = (
        {x.concepts[0]: (x.text, round(x.probability, 4)) for x in reconstruct(path).protoforms}
        for path in (POLYNESIAN, save(text))
    )
    assert first == second


def test_the_linguist_s_forms_are_kept_exactly_and_their_notation_spreads(save):
    theirs = [("p", "pʰ"), ("l", "ɮ")]
    truth = {x["CONCEPT"]: x["TOKENS"] for x in descendants({"Mine": theirs}, 60)}
    words = descendants({"Mine": theirs, **DAUGHTERS}, 60)
    given = {f"c{n}" for n in range(15)}
    words = [x for x in words if x["DOCULECT"] != "Mine" or x["CONCEPT"] in given]
    words[0]["TOKENS"] = truth["c0"] = "ˈq a h₂"
    found = reconstruct(save(words), proto="mine")
    assert {x.concepts[0]: " ".join(x.segments) for x in found.protoforms} == truth
    assert {x.concepts[0] for x in found.protoforms if x.given} == given
    assert given.isdisjoint(x.protoform.concepts[0] for x in found.questions)
    assert "Mine" not in [leaf.name for leaf in newick.loads(found.tree)[0].get_leaves()]


def test_the_draft_never_sees_a_proto_language_that_is_not_named(save):
    with_proto = save(descendants({"Proto-X": [("[ptk]", "q")], **DAUGHTERS}, 60), "proto.tsv")
    without = save(descendants(DAUGHTERS, 60))
    assert forms_of(reconstruct(with_proto)) == forms_of(reconstruct(without))


def test_loans_teach_nothing_and_a_word_of_one_language_is_not_reconstructed(save):
    words = [x | {"LOAN": ""} for x in descendants(DAUGHTERS, 60)]
    loans = [
        {
            "DOCULECT": name,
            "CONCEPT": f"l{n}",
            "TOKENS": f"{x} a {x} i",
            "COGID": 100 + n,
            "LOAN": loan,
        }
        for n in range(20)
        for name, x, loan in (("A", "z", "x"), ("D", "t", ""))
    ]
    plain, found = reconstruct(save(words)), reconstruct(save(words + loans))
    assert forms_of(found) == forms_of(plain)
    assert list(map(str, found.laws)) == list(map(str, plain.laws))


def test_sets_of_morphemes_are_reconstructed_one_by_one(save):
    roots = descendants(DAUGHTERS, 40)
    words = [
        a | {"TOKENS": f"{a['TOKENS']} + {b['TOKENS']}", "COGID": f"{a['COGID']} {b['COGID']}"}
        for a, b in zip(roots[::2], roots[1::2], strict=True)
    ]
    found = reconstruct(
        save([{k.replace("COGID", "COGIDS"): v for k, v in x.items()} for x in words])
    )
    truth = {str(x["COGID"]): x["TOKENS"] for x in roots if x["DOCULECT"] == "D"}
    assert {x.set_id: " ".join(x.segments) for x in found.protoforms} == truth


def test_an_edited_proto_sound_holds_in_later_rounds_and_after_the_list_has_grown(
    save, words, folder
):
    table = folder / "patterns.tsv"
    edit(table, lambda row: row["B"] == "f" and {"PROTO": "*b"})
    for source in words, save(descendants(DAUGHTERS, 150), "longer.tsv"):
        found = reconstruct(source, patterns=table, output=folder, force=True)
        assert ("D", "*b > p") in {(x.language, str(x)) for x in found.laws}
        assert not any("p" in x.text for x in found.protoforms)
        assert [x["PROTO"] for x in rows_of(table) if x["CHECKED"]] == ["*b"]


def test_a_row_that_fits_no_pattern_is_kept(save, folder):
    table = folder / "patterns.tsv"
    edit(table, lambda row: row["B"] == "f" and {"PROTO": "b"})
    changed = save(descendants(dict.fromkeys(DAUGHTERS, (("p", "w"),)), 60), "changed.tsv")
    found = reconstruct(changed, patterns=table, output=folder, force=True)
    assert "fit no pattern" in found.summary()
    assert [rows_of(table)[-1][x] for x in ("PROTO", "COUNT", "B")] == ["*b", "0", "f"]


def test_rows_of_renamed_languages_are_not_matched_by_their_numbers(save, words, folder):
    table = folder / "patterns.tsv"
    edit(table, lambda row: row["B"] == "f" and {"PROTO": "*q"})
    renamed = save(descendants({f"{x}ish": laws for x, laws in DAUGHTERS.items()}, 60), "new.tsv")
    for _ in range(2):
        result = reconstruct(renamed, patterns=table, output=folder, force=True)
        assert "fit no pattern" in result.summary()
        assert not any("q" in x.text for x in result.protoforms)
    result = reconstruct(words, patterns=table)
    assert [(x.proto, x.reflexes["B"]) for x in result.patterns if x.given] == [("q", "f")]


@pytest.mark.parametrize("emptied", [False, True])
def test_guesses_do_not_become_the_linguist_s_without_their_column(save, words, folder, emptied):
    rows = [row | {"GUESS": ""} for row in rows_of(folder / "patterns.tsv")]
    rows = [{name: x for name, x in row.items() if emptied or name != "GUESS"} for row in rows]
    with pytest.raises(InputError, match="row 2: the column GUESS is gone"):
        reconstruct(words, patterns=save(rows, "mine.tsv"))
    result = reconstruct(words, patterns=save([rows[0] | {"CHECKED": "x"}], "mine.tsv"))
    assert sum(x.given for x in result.patterns) == 1


def test_remarks_under_checked_are_carried_on(words, folder):
    table = folder / "patterns.tsv"
    typed = {
        "1": {"CHECKED": "x see Biggs"},
        "2": {"CHECKED": "ask MK"},
        "3": {"CHECKED": "x but which", "PROTO": ""},
    }
    edit(table, lambda row: typed.get(row["PATTERN"]))
    for _ in range(2):
        result = reconstruct(words, patterns=table, output=folder, force=True)
        marks = [row["CHECKED"] for row in rows_of(table) if row["CHECKED"]]
        assert marks == ["x see Biggs", "ask MK", "no: x but which"]
        assert [x.number for x in result.patterns if x.given] == [1]


@pytest.mark.parametrize(
    ("work", "message"),
    [
        (lambda x: edit(x / "patterns.tsv", lambda _: {"PROTO": "q"}), "would be lost"),
        (lambda x: edit(x / "patterns.tsv", lambda _: {"NOTE": "hm"}), "would be lost"),
        (lambda x: edit(x / "patterns.tsv", lambda _: {"CHECKED": "ask MK"}), "would be lost"),
        (lambda x: edit(x / "laws.tsv", lambda _: {"TO": "q"}), "was changed"),
        (lambda x: (x / "notes.txt").write_text("mine"), "notes.txt"),
        (lambda x: (x / "about.txt").unlink(), "no folder of a reconstruction"),
    ],
)
def test_force_never_replaces_the_linguist_s_work(words, folder, work, message):
    work(folder)
    before = contents(folder)
    with pytest.raises(InputError, match=message):
        reconstruct(words, output=folder, force=True)
    assert contents(folder) == before


def test_our_own_tree_can_be_given_back(tmp_path):
    first = reconstruct(words := POLYNESIAN.with_name("european.tsv"), output=tmp_path / "out")
    second = reconstruct(words, tree=tmp_path / "out" / "tree.nwk")
    assert second.tree == re.sub(r"/\d+", "", first.tree) != first.tree


def test_a_folder_of_the_first_release_is_read_and_replaced(tmp_path):
    saved = shutil.copytree(ROOT / "tests" / "saved" / "reconstruction-1", tmp_path / "saved")
    folder = saved / "draft"
    edit(folder / "patterns.tsv", lambda row: row["=B"] == "f" and {"PROTO": "*b"})
    given = {"patterns": folder / "patterns.tsv", "tree": folder / "tree.nwk"}
    found = reconstruct(saved / "words.tsv", **given, output=folder, force=True)
    assert [x.proto for x in found.patterns if x.given] == ["b"]
    assert {x.clade for x in found.innovations if x.text.endswith("> f")} == {"=B-Hawai'i"}
    # Its about.txt has no checksum of its own, so a note in it would not show.
    assert {x.name for x in (folder / "edited").iterdir()} == {"patterns.tsv", "about.txt"}


@pytest.mark.parametrize(
    ("options", "file", "message"),
    [
        (["--proto", "Latin"], "", "Latin"),
        (["--outgroup", "Q"], "", "'Q'"),
        (["--tree"], "((A,B),C);", "the tree lacks D"),
        (["--patterns"], "PATTERN\tPROTO\n999\tk\n", "row 2: there is no pattern '999'"),
        (["--patterns"], "PATTERN\tPROTO\n1\tk or g?\n", "is no sound"),
    ],
)
def test_bad_input_gets_one_line(save, words, tmp_path, options, file, message):
    given = [save(file, "given.txt")] * bool(file)
    done = run("cldfbench", "em.reconstruct", words, *options, *given, "-o", tmp_path / "out")
    assert done.returncode and message in done.stderr.strip().splitlines()[-1]
    assert "Traceback" not in done.stderr and not (tmp_path / "out").exists()


def test_too_few_sets_are_refused(save):
    with pytest.raises(InputError, match="only 5 cognate sets"):
        reconstruct(save(descendants(DAUGHTERS, 5)))


def test_the_first_questions_cover_more_patterns_than_random_sets_do(save):
    found = reconstruct(save(descendants(DAUGHTERS, 200)))

    def covered(questions):
        chosen = {x.protoform.set_id for x in questions}
        return sum(any(x.set_id in chosen for x, _ in pattern.sets) for pattern in found.patterns)

    by_chance = [covered(random.Random(n).sample(found.questions, 4)) for n in range(20)]
    assert covered(found.questions[:4]) >= max(by_chance) > min(by_chance)


def test_fill_proposes_the_same_proto_forms_and_only_from_two_daughters():
    rows = fill(POLYNESIAN, language="Proto-Polynesian").rows
    guesses = [
        x for x in reconstruct(POLYNESIAN, proto="Proto-Polynesian").protoforms if not x.given
    ]
    assert {x.form for x in rows} == {x.segments for x in guesses} and len(rows) == 4


def test_export_roots_at_the_outgroup_and_has_no_proto_language_as_a_tip():
    (tree,) = newick.loads(export(POLYNESIAN, "newick", outgroup="Samoan").text)
    sides = {" ".join(sorted(x.get_leaf_names())) for x in tree.descendants}
    assert sides == {"Samoan", "Hawaiian Maori Tongan"}


def with_answers(answers, daughters=DAUGHTERS):
    """As a linguist types them: in a column of forms, by the number of their set."""
    rows = [x | {"IPA": ""} for x in descendants(daughters, 60)]
    mine = {"DOCULECT": "Mine", "TOKENS": ""}
    return rows + [
        rows[0] | mine | {"CONCEPT": concept, "COGID": n, "IPA": form}
        for concept, n, form in answers
    ]


def test_the_linguist_s_forms_stand_as_they_were_typed_and_their_slips_are_named(save):
    typed = ["*ma(t)a", "*ka-li", "*kaR-"]
    answers = [(f"c{n}", n + 1, form) for n, form in enumerate(typed)]
    found = reconstruct(
        save(with_answers([*answers, ("c7", 9, "*po"), ("c9", 999, "*ku")])), proto="Mine"
    )
    assert {x.text for x in found.protoforms if x.given} == {*typed, "*po"}
    assert "with a daughter: ku ‘c9’" in found.summary() and "right?): po ‘c7’" in found.summary()


@pytest.mark.parametrize(("one", "other"), [("t₁", "t₂"), ("t", "ť"), ("t", "t2")])
def test_an_index_or_an_accent_makes_a_proto_sound_of_its_own(save, one, other):
    roots = descendants({"Mine": [("^t", one), ("^s", other)]}, 60)
    answers = [(x["CONCEPT"], x["COGID"], "*" + x["TOKENS"].replace(" ", "")) for x in roots]
    rows = with_answers(answers, {"A": [("^t", "θ"), ("^s", "ʃ")], "B": []})
    found = reconstruct(save(rows), proto="Mine")
    laws = {
        (x.source.replace("²", "2").replace("₂", "2"), x.outcome)
        for x in found.laws
        if x.language == "A"
    }
    assert laws == {(one, "θ"), (other.replace("₂", "2"), "ʃ")}
    assert {len(x.segments) for x in found.protoforms} == {4}


def test_what_the_linguist_has_bracketed_gives_no_law_and_their_columns_hold(save):
    words = [x | {"ALIGNMENT": ""} for x in descendants({"Mine": [], "A": [], "B": []}, 60)]
    for row in (x for x in words if x["COGID"] <= 8):
        row["ALIGNMENT"] = row["TOKENS"] + " ( k u )"
        row["TOKENS"] += " k u"
    for row in (x for x in words if 8 < x["COGID"] <= 12):
        row["ALIGNMENT"] = ("r y " if row["DOCULECT"] == "Mine" else "y r ") + row["TOKENS"]
        row["TOKENS"] = row["ALIGNMENT"]
    found = reconstruct(
        save([x for x in words if x["DOCULECT"] != "Mine" or x["COGID"] <= 12]), proto="Mine"
    )
    assert {(x.source, x.outcome) for x in found.laws} == {("ry", "yr")}
    assert {len(x.segments) for x in found.protoforms if not x.given} == {4}


def test_a_word_counts_in_each_of_its_sets_and_the_nearest_synonym_stands_for_its_language(save):
    more = [
        ("A", "m a n u", "101 102"),
        ("A", "m a", 101),
        ("B", "m a n u", 101),
        ("C", "m a n u", 102),
    ]
    rows = [{"DOCULECT": a, "CONCEPT": "x", "TOKENS": b, "COGID": c} for a, b, c in more]
    found = {
        x.set_id: x.text for x in reconstruct(save(descendants(DAUGHTERS, 60) + rows)).protoforms
    }
    assert found["101"] == found["102"] == "?*manu"


def test_a_proto_sound_of_the_linguist_may_leave_nothing_of_a_word(save, tmp_path):
    rows = [{"DOCULECT": x, "CONCEPT": "x", "TOKENS": "a", "COGID": 99} for x in DAUGHTERS]
    table = save("PROTO\tA\tB\tC\tD\n∅\ta\ta\ta\ta\n", "patterns.tsv")
    assert (
        forms_of(reconstruct(save(descendants(DAUGHTERS, 60) + rows), patterns=table))["x"] == "?*∅"
    )


def test_notes_in_the_patterns_are_carried_on_and_an_edited_input_is_kept(words, folder):
    table, tree = folder / "patterns.tsv", folder / "tree.nwk"
    edit(table, lambda row: {"NOTE": "lenition" * (row["B"] == "f"), "ENVIRONMENT": "mine"})
    tree.write_text("((A,D)Far East,(B,C)[my remark]);")
    before = {table.read_bytes(), tree.read_bytes()}
    for _ in range(2):
        found = reconstruct(words, patterns=table, tree=tree, output=folder, force=True)
        assert [x["B"] for x in rows_of(table) if x["NOTE"] == "lenition"] == ["f"]
        assert set(contents(folder / "edited").values()) == before and "Far_East" in found.tree


def test_an_unnamed_proto_language_has_no_bearing_on_detected_sets(save):
    lines = POLYNESIAN.read_text("utf-8").splitlines(keepends=True)
    without = save("".join(x for x in lines if "Proto-" not in x))
    first, second = (
        [x._replace(reflexes=[]) for x in reconstruct(path).protoforms]
        for path in (POLYNESIAN, without)
    )
    assert first == second


def test_an_outgroup_of_several_languages_is_one_branch_whatever_the_distances_say():
    (tree,) = newick.loads(export(POLYNESIAN, "newick", outgroup=["Maori", "Hawaiian"]).text)
    assert {" ".join(sorted(x.get_leaf_names())) for x in tree.descendants} == {
        "Hawaiian Maori",
        "Samoan Tongan",
    }


def answered(folder, text="*ʔaʔa"):
    edit(folder / "questions.tsv", lambda row: row["RANK"] == "1" and {"ANSWER": text})
    return next(x for x in rows_of(folder / "questions.tsv") if x["ANSWER"])["CONCEPT"]


def test_an_answer_holds_in_later_rounds_and_after_the_sets_are_renumbered(save, words, folder):
    concept, table = answered(folder), folder / "questions.tsv"
    renumbered = save(
        [x | {"COGID": 100 - x["COGID"]} for x in descendants(DAUGHTERS, 60)], "b.tsv"
    )
    for source in words, renumbered:
        found = reconstruct(source, answers=table, output=folder, force=True)
        assert [(x.concepts, x.text) for x in found.protoforms if x.given] == [([concept], "*ʔaʔa")]
    with pytest.raises(InputError, match="holds your proto-forms, which would be lost"):
        reconstruct(words, output=folder, force=True)


def test_an_answer_whose_set_is_gone_is_kept_and_named(save, folder):
    concept, table = answered(folder), folder / "questions.tsv"
    rows = descendants(DAUGHTERS, 60)
    gone = {x["TOKENS"] for x in rows if x["CONCEPT"] == concept}  # a homonym would stand in
    fewer = save([x for x in rows if x["TOKENS"] not in gone], "fewer.tsv")
    found = reconstruct(fewer, answers=table, output=folder, force=True)
    assert not any(x.given for x in found.protoforms) and "only kept: *ʔaʔa" in found.summary()
    assert [(x["CONCEPT"], x["ANSWER"]) for x in rows_of(table) if x["ANSWER"]] == [
        (concept, "*ʔaʔa")
    ]


def test_an_answer_holds_when_most_languages_have_left_the_list(save, folder):
    concept = answered(folder)
    two = save(descendants({"A": DAUGHTERS["A"], "D": []}, 60), "two.tsv")
    found = reconstruct(two, answers=folder / "questions.tsv")
    assert [x.concepts for x in found.protoforms if x.given] == [[concept]]


@pytest.mark.parametrize(
    ("text", "message"),
    [("*!!", "has no sound"), ("loan", "begin a proto-form with"), ("*ta ~ *da", "several forms")],
)
def test_an_answer_that_is_not_one_form_gets_its_row(words, folder, text, message):
    answered(folder, text)
    with pytest.raises(InputError, match=f"tsv, row 2: .*{message}"):
        reconstruct(words, answers=folder / "questions.tsv")
