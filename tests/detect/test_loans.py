"""Loans between known families, and from a named donor."""

import csv
import random

import lingpy
import pytest
from commonnexus import Nexus
from pycldf import Dataset

from lingpy_em import InputError, cognate_detect, export, read
from tests.detect.test_relate import two_families, with_families
from tests.formats.test_cldf import valid
from tests.helpers import rows_of, run

LOANS = {f"c{n}" for n in range(12)}


@pytest.fixture
def source(save):
    return save(with_families(two_families(loans=12)))


def borrowings(folder):
    return list(valid(folder)["BorrowingTable"])


def test_words_that_passed_between_families_share_an_id(source, tmp_path):
    done = run("cldfbench", "em.detect", source, "-o", tmp_path / "out.tsv")
    ids = {(x["DOCULECT"], x["CONCEPT"]): x["EM_BORID"] for x in rows_of(tmp_path / "out.tsv")}
    found = {concept for (_, concept), x in ids.items() if x != "0"}
    assert found <= LOANS and len(found) >= 10 and f"families: {len(found)} sets" in done.stdout
    assert (
        all(ids["A", x] == ids["X", x] for x in found) and len(set(ids.values())) == len(found) + 1
    )
    cognate_detect(tmp_path / "out.tsv", one_family=True, output=tmp_path / "one.tsv")
    assert "EM_BORID" not in rows_of(tmp_path / "one.tsv")[0]


def test_the_linguist_s_sets_of_each_family_are_linked_too(save):
    rows = with_families(two_families(loans=12))
    for row in rows:
        is_loan = row["CONCEPT"] in LOANS and row["DOCULECT"] in "AX"
        row["COGID"] = f"{row['FAMILY']}{row['CONCEPT']}{'x' * is_loan}"
    found = cognate_detect(save(rows), known=True).analysis
    concepts = {found.words[row].concept for row, _ in found.borrowings}
    assert concepts <= LOANS and len(concepts) >= 10


def test_exports_do_not_count_such_a_set_as_descent(source):
    def shared(**options):
        rows = Nexus(export(source, "splitstree", **options).text).characters.get_matrix()
        return sum(rows["A"][n] == rows["X"][n] == "1" for n in rows["A"])

    assert shared() == 0 and shared(one_family=True) >= 10
    assert "A\t" not in "".join(
        x for x in export(source, "correspondences").text.splitlines() if "\tX\t" in x
    )


def test_families_are_read_as_people_type_them(save):
    rows = with_families(two_families(30))
    spellings = {"A": "east", "B": "East ", "C": "EAST", "Z": "Isolate"}
    for row in rows:  # only in each language's first row
        row["FAMILY"] = spellings.get(row["DOCULECT"], row["FAMILY"]) * (row["CONCEPT"] == "c0")
    assert read(save(rows)).families == dict.fromkeys("ABC", "EAST") | dict.fromkeys(
        "XY", "West"
    ) | {"Z": "Z, an isolate"}
    of_words = read(save([x | {"FAMILY": x["TOKENS"]} for x in rows]))
    assert not of_words.families and "FAMILY was not read" in " ".join(of_words.problems())


def test_a_wide_table_s_row_of_families_is_read(save):
    text = "Gloss,A,B,C\nFamily,East,East,West\n" + "".join(
        f"{c},{x},{x}a,{x}i\n"
        for c, x in zip(["hand", "eye", "fish", "dog"], ["lim", "mat", "ik", "kur"], strict=True)
    )
    assert read(save(text, "wide.csv"), layout="wide").families == {
        "A": "East",
        "B": "East",
        "C": "West",
    }


def test_a_language_without_a_family_joins_its_nearest_relative_and_not_its_donor(save):
    rows = [
        x | {"FAMILY": ""} if x["DOCULECT"] in "AX" else x
        for x in with_families(two_families(loans=12))
    ]
    found = cognate_detect(save(rows))
    assert (
        found.groups == [["A", "B", "C"], ["X", "Y"], ["Z"]]
        and "A (East), X (West)" in found.summary()
    )


def test_words_that_are_marked_as_inherited_have_not_passed(save):
    rows = [
        x | {"LOAN": "inherited" * (x["CONCEPT"] < "c5")}
        for x in with_families(two_families(loans=12))
    ]
    found = cognate_detect(save(rows)).analysis
    assert {found.words[row].concept for row, _ in found.borrowings} <= {
        "c5",
        "c6",
        "c7",
        "c8",
        "c9",
    }
    assert found.borrowings


def test_a_cldf_dataset_s_families_are_read_and_reach_a_wordlist(data, tmp_path):
    found = cognate_detect(data / "cldf" / "kesslersignificance", output=tmp_path / "out.tsv")
    assert [len(x) for x in found.groups] == [5, 1, 1, 1]
    assert read(tmp_path / "out.tsv").families == found.lexicon.families


def related_donor():
    """North has shifted its stops, and has lost much. It took the first words from South later."""
    rng, rows = random.Random(0), []
    shifted = str.maketrans("ptkbdgaio", "fθhptkoea")
    for n in range(240):
        south, other = (" ".join(map(rng.choice, ("ptkbdglrmn", "aeiou") * 3)) for _ in range(2))
        north = south if n < 20 else (south if n % 3 == 0 else other).translate(shifted)[:-2]
        rows += [
            {"DOCULECT": a, "CONCEPT": n, "TOKENS": b, "LOAN": ""}
            for a, b in (("South", south), ("North", north))
        ]
    return rows


def test_loans_from_a_related_donor_are_told_from_inherited_words(save, tmp_path):
    done = run(
        "cldfbench",
        "em.detect",
        save(related_donor()),
        "--donor",
        "south",
        "-o",
        tmp_path / "out.tsv",
    )
    assert "Probable loans from South, as yet unmarked: North" in done.stdout
    rows = rows_of(tmp_path / "out.tsv")
    assert {x["EM_LOAN"] for x in rows if x["DOCULECT"] == "South"} == {""}
    found = [x for x in rows if x["EM_LOAN"] and float(x["EM_LOAN"]) >= 0.5]
    assert len(found) >= 17 and all(int(x["CONCEPT"]) < 20 for x in found)
    assert all(x["EM_LOAN_SOURCE"] == "South " + x["TOKENS"].replace(" ", "") for x in found)
    assert "d : d, where 14 of 15 inherited words have t" in {x["EM_LOAN_REASON"] for x in found}
    with_stops = [x for x in found if set(x["TOKENS"]) & set("ptkbdg")]
    assert with_stops and all(x["EM_LOAN_REASON"][0] in "ptkbdg" for x in with_stops)
    assert "Taken for relatives of South: North\nMost loans from a relative" in done.stdout


def conservative_sisters(concepts=300):
    """Neither has changed a sound, and they have kept the same word for two concepts in five."""
    rng, rows = random.Random(0), []
    for n in range(concepts):
        one, other = (" ".join(map(rng.choice, ("ptkbdglrmn", "aeiou") * 3)) for _ in range(2))
        forms = {"South": one, "North": one if n % 5 < 2 else other}
        rows += [{"DOCULECT": a, "CONCEPT": n, "TOKENS": b} for a, b in forms.items()]
    return rows


def probable_loans(found):
    loans = found.analysis.suspected_loans
    return {int(found.lexicon.words[n].concept) for n, x in loans.items() if x.probability >= 0.5}


def test_a_sister_s_equal_words_are_inherited_and_a_stranger_s_are_loans(save):
    rows = conservative_sisters()
    assert not probable_loans(cognate_detect(save(rows), donor="South", one_family=True))
    strangers = cognate_detect(save([x | {"FAMILY": x["DOCULECT"]} for x in rows]), donor="South")
    shared = {n for n in range(300) if n % 5 < 2}
    assert len(probable_loans(strangers) ^ shared) < 5 and "guessed" not in strangers.summary()
    assert "guessed which languages" in cognate_detect(save(rows), donor="South").summary()


def test_few_inherited_words_of_a_real_family_are_called_loans(data):
    lexicon = read(data / "train" / "blumpanotacana.tsv")
    loans = cognate_detect(lexicon, donor="Catuquina").analysis.suspected_loans
    assert sum(x.probability >= 0.5 for x in loans.values()) < 0.015 * len(loans)


def test_the_linguist_s_marks_win(save):
    rows = related_donor()
    rows[1]["LOAN"], rows[201]["LOAN"] = "no", "yes"
    found = cognate_detect(save(rows), donor="South")
    assert "as loans: 1\n" in found.summary() and "as no loans: 1" in found.summary()
    loans = found.analysis.suspected_loans
    assert (loans[1].probability, loans[201].probability) == (0, 1) and loans[3].probability > 0.5


@pytest.mark.parametrize("name", ["out.tsv", "out"])
def test_a_suspicion_never_turns_into_a_mark(source, tmp_path, name):
    cognate_detect(source, donor="A", output=tmp_path / name)
    again = cognate_detect(tmp_path / name, output=tmp_path / name, force=True)
    assert not again.lexicon.loans() and not read(tmp_path / name).loans()
    assert again.analysis.borrowings and again.analysis.suspected_loans is None


def test_only_a_donor_s_loans_are_targets_in_cldf(source, tmp_path):
    found = cognate_detect(source, donor="A", output=(folder := tmp_path / "out"))
    words = {str(x.id): x for x in found.lexicon.words}
    pairs = [[words[x[f"{k}_Form_ID"]] for k in ("Target", "Source")] for x in borrowings(folder)]
    assert {(a.concept, b.language) for a, b in pairs if a.language == "X"} == {
        (x, "A") for x in LOANS
    }
    assert "A" not in {target.language for target, _ in pairs}
    contacts = list(valid(folder)["contacts.csv"])
    for row in contacts + borrowings(folder):
        word = words[row.get("Form_ID") or row["Target_Form_ID"]]
        shown = row["EM_Language"], row["EM_Concept"], row["EM_Form"]
        assert shown == (word.language, word.concept, word.spelling)
    assert borrowings(folder)[0]["EM_Source_Form"] == f"A {pairs[0][1].spelling}"
    assert not any("NOTE" in name for name in read(folder).table.header)
    assert len(contacts) == len(found.analysis.borrowings) >= 20
    assert {words[x["Form_ID"]].language for x in contacts if x["Borrowing_ID"]} >= {"A", "X"}


def test_without_a_donor_no_word_is_a_target(source, tmp_path):
    cognate_detect(source, output=tmp_path / "out")
    dataset = valid(tmp_path / "out")
    assert "BorrowingTable" not in dataset and len(list(dataset["contacts.csv"])) >= 20


def edit_rows(path, *changes):
    """It changes the first rows, saves them with semicolons, and returns their forms' ids."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    for row, change in zip(rows, changes, strict=False):
        row |= change
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0] | changes[0], delimiter=";")
        writer.writeheader()
        writer.writerows(rows)
    return [row.get("Target_Form_ID") or row["Form_ID"] for row in rows[: len(changes)]]


def marks_of(path):
    lexicon = read(path)
    return [
        [str(lexicon.words[x].id) for x in rows] for rows in (lexicon.loans(), lexicon.inherited)
    ]


@pytest.mark.parametrize("name", ["borrowings.csv", "contacts.csv"])
def test_the_linguist_s_rows_move_to_their_table_and_outlast_every_run(source, tmp_path, name):
    cognate_detect(source, donor="A", output=(folder := tmp_path / "out"))
    loan, rejected, noted, _ = edit_rows(
        folder / name,
        {"Method": "checked by me", "Comment": "surely", "my date": "1200"},
        {"Method": "inherited", "Comment": "regular", "my date": "old"},
        {"Comment": "look again"},
        {"Method": ""},
    )
    for options in {"donor": "A"}, {"one_family": True}, {}:
        cognate_detect(folder, output=folder, force=True, **options)
        assert marks_of(folder) == [[loan], [rejected]]
        targets = {x["Target_Form_ID"]: x for x in borrowings(folder)}
        others = {x["Form_ID"]: x for x in valid(folder)["contacts.csv"]}
        assert rejected not in targets
        assert [
            (x["Method"], x["Comment"], x["my date"]) for x in (targets[loan], others[rejected])
        ] == [("checked by me", "surely", "1200"), ("inherited", "regular", "old")]
        assert (others | targets)[noted]["Comment"] == "look again"
    assert list(targets) == [loan]
    cognate_detect(folder, output=tmp_path / "out.tsv")
    assert marks_of(tmp_path / "out.tsv") == [[loan], [rejected]]
    row = next(x for x in rows_of(tmp_path / "out.tsv") if x["ID"] == rejected)
    assert (row["NOTE_ON_LOAN_COMMENT"], row["NOTE_ON_LOAN_MY DATE"]) == ("regular", "old")


def test_a_method_that_is_almost_a_rejection_is_refused(source, tmp_path):
    cognate_detect(source, donor="A", output=(folder := tmp_path / "out"))
    for method in "inherted", "Inherited, I think", "possible":
        text = (folder / "contacts.csv").read_bytes()
        edit_rows(folder / "contacts.csv", {}, {"Method": method})
        with pytest.raises(InputError, match=f"contacts.csv.* 3: '{method}' under Method"):
            read(folder)
        (folder / "contacts.csv").write_bytes(text)


def test_the_experts_borrowing_table_moves_aside_and_still_counts(source, tmp_path):
    dataset = Dataset.from_metadata(
        cognate_detect(source, one_family=True, output=tmp_path / "a")
        and tmp_path / "a" / "cldf-metadata.json"
    )
    dataset.add_component("BorrowingTable").write([{"ID": "1", "Target_Form_ID": "300"}])
    dataset.write_metadata()
    for before, after in "ab", "bc":
        cognate_detect(tmp_path / before, donor="A", output=tmp_path / after)
        assert list(read(tmp_path / after).loans()) == [299]
        assert {x["Method"] for x in borrowings(tmp_path / after)} == {"lingpy-em"}


def test_a_correction_that_parts_two_words_ends_the_suspicion(save, tmp_path):
    cognate_detect(save(related_donor()), output=tmp_path / "out.tsv")
    rows = rows_of(tmp_path / "out.tsv")
    rows[1]["COGID"], rows[2]["COGID"] = "new", f"-{rows[3]['COGID']}"
    loans = cognate_detect(save(rows, "edited.tsv"), donor="South").analysis.suspected_loans
    assert loans[1].probability == loans[3].probability == 0 and loans[5].probability > 0.5


def test_a_wordlist_in_memory_gets_the_columns(source, tmp_path):
    cognate_detect(source, output=tmp_path / "out.tsv")
    wordlist = lingpy.Wordlist(str(tmp_path / "out.tsv"))
    wordlist.cluster(method="em", donor="A")
    loan = next(x for x in wordlist if wordlist[x, "doculect"] == "X" and wordlist[x, "em_borid"])
    assert wordlist[loan, "concept"] in LOANS and wordlist[loan, "em_loan"] > 0.9


@pytest.mark.parametrize(
    ("donor", "message"), [("Q", "no language 'Q'"), (list("ABCXYZ"), "all languages")]
)
def test_a_wrong_donor_is_refused(source, donor, message):
    with pytest.raises(InputError, match=message):
        cognate_detect(source, donor=donor)


def test_a_reason_says_when_the_nearer_relatives_lack_the_word(save):
    rows = related_donor()
    north = [x for x in rows if x["DOCULECT"] == "North"]
    rows += [
        x
        | {"DOCULECT": "Northeast"}
        | ({"TOKENS": north[x["CONCEPT"] + 200]["TOKENS"][::-1]} if x["CONCEPT"] < 20 else {})
        for x in north
    ]
    loans = cognate_detect(save(rows), donor="South").analysis.suspected_loans.values()
    reasons = [x.reason for x in loans if x.probability >= 0.5]
    assert sum(x.endswith("relatives lack the word") for x in reasons) >= 0.75 * len(reasons) > 10


def test_languages_without_a_family_that_are_all_linked_form_one_group(save):
    rows = [x | {"FAMILY": x["FAMILY"].replace("East", "")} for x in with_families(two_families())]
    assert cognate_detect(save(rows)).groups == [["A", "B", "C"], ["X", "Y"], ["Z"]]
