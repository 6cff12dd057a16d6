"""What a dataset says of families, sets and loans counts only as far as it says so."""

import pycldf
import pytest

from lingpy_em import Decision, InputError, Project, cognate_detect, evaluate, export, read
from lingpy_em.data.analysis import Origin
from lingpy_em.formats.dataset import write_analysis
from tests.detect.test_relate import two_families
from tests.editing import WORDS
from tests.formats.test_cldf import valid
from tests.helpers import rows_of

#: Model-labelled. Each form's id is its language.
FORMS = {"A": "pata", "B": "pada", "C": "fata", "D": "kolu"}
METHOD = "Cognate_Detection_Method"


def dataset_with(folder, **tables):
    """It has the forms above, unless others are given. The tables get the columns of their rows."""
    dataset = pycldf.Wordlist.in_dir(folder)
    tables.setdefault("FormTable", forms_with())
    for component, rows in tables.items():
        table = dataset.get(component) or dataset.add_component(component)
        known = {column.header for column in table.tableSchema.columns}
        dataset.add_columns(table, *{name for row in rows for name in row} - known)
        tables[component] = [{"ID": str(n)} | row for n, row in enumerate(rows)]
    dataset.write(**tables)
    return folder


def forms_with(**columns):
    return [
        {"ID": key, "Language_ID": key, "Parameter_ID": "foot", "Form": form}
        | {name: cells[n] for name, cells in columns.items()}
        for n, (key, form) in enumerate(FORMS.items())
    ]


def cognates(method, sets):
    return [
        {"Form_ID": key, "Cognateset_ID": set_id, METHOD: method}
        for key, set_id in zip(FORMS, sets, strict=True)
    ]


def with_outputs(source, tmp_path):
    yield read(source)
    for name in "out", "out.tsv":
        cognate_detect(source, output=tmp_path / name)
        yield read(tmp_path / name)
    valid(tmp_path / "out")


def loans_of(lexicon):
    return "".join(lexicon.words[row].language for row in sorted(lexicon.loans()))


@pytest.mark.parametrize("kind", ["cldf", "cldf with an empty column", "table"])
def test_languages_of_one_family_are_one_group(kind, save, tmp_path):
    rows = two_families()
    if kind == "table":
        source = save([row | {"FAMILY": "Only"} for row in rows])
    else:
        forms = [
            {"Language_ID": x["DOCULECT"], "Parameter_ID": x["CONCEPT"], "Form": x["TOKENS"]}
            | {"Segments": x["TOKENS"].split()}
            | ({} if kind == "cldf" else {"Family": ""})
            for x in rows
        ]
        languages = [{"ID": name, "Family": "Only"} for name in "ABCXYZ"]
        source = dataset_with(tmp_path / "in", FormTable=forms, LanguageTable=languages)
    assert cognate_detect(source, output=tmp_path / "out.tsv").groups == [list("ABCXYZ")]
    assert read(tmp_path / "out.tsv").families == dict.fromkeys("ABCXYZ", "Only")
    assert "add a column FAMILY" not in str(export(source, "newick").notes)


@pytest.mark.parametrize(
    "name",
    [
        *("Pidgin", "Mixed Language", "Artificial Language", "Sign Language", "Speech Register"),
        *("Unclassifiable", "Unattested", "Bookkeeping", "pidg1258", "Creoles and Pidgins"),
    ],
)
def test_a_pseudo_family_is_unknown(name, tmp_path):
    families = zip(FORMS, ["Mixe-Zoque", "Mixe", name, name], strict=True)
    source = dataset_with(tmp_path, LanguageTable=[{"ID": x, "Family": y} for x, y in families])
    assert read(source).families == {"A": "Mixe-Zoque", "B": "Mixe"}


@pytest.mark.parametrize("method", ["", "expert", "Manual", "expert's judgement", "by hand"])
def test_a_person_s_sets_are_the_experts(method, tmp_path):
    lexicon = read(dataset_with(tmp_path, CognateTable=cognates(method, "1112")))
    assert lexicon.judgements().labels() == list("1112")
    assert "not used" not in str(lexicon.problems())


@pytest.mark.parametrize(
    "method", ["lingrex.cognates.common_morpheme_cognates", "lexstat_infomap", "CMM", "non-expert"]
)
def test_other_sets_are_named_and_the_advice_has_them_used(method, tmp_path):
    source = dataset_with(tmp_path, CognateTable=cognates(method, "1112"))
    note = f"change the method to expert in cognates.csv): {method} (4)"
    assert not read(source).judgements() and note in cognate_detect(source).summary()
    with pytest.raises(InputError, match="change the method to expert"):
        cognate_detect(source, known=True)
    table = source / "cognates.csv"
    table.write_bytes(table.read_bytes().replace(method.encode(), b"expert"))
    assert read(source).judgements().labels() == list("1112")


def test_a_program_s_sets_can_be_known_in_each_round_and_never_become_the_experts(tmp_path):
    source = dataset_with(tmp_path / "in", CognateTable=cognates("infomap", "7879"))
    for name in "ab":
        found = cognate_detect(source, known="SETS_BY_INFOMAP", output=(source := tmp_path / name))
        assert list(found.sets.values()) == [7, 8, 7, 9]
        assert not read(source).given.filled


def test_a_command_that_needs_the_experts_sets_names_the_unused_method(tmp_path):
    source = dataset_with(tmp_path / "in", CognateTable=cognates("GS", "7879"))
    for command in evaluate, lambda x: export(x, "beast", sets="expert"):
        with pytest.raises(InputError, match=r"change the method to expert.*GS \(4\)"):
            command(source)


def test_other_sets_reach_every_output_and_can_be_named(tmp_path):
    rows = cognates("expert", "1112") + cognates("infomap", "5566")
    source = dataset_with(tmp_path / "in", CognateTable=rows)
    for lexicon in with_outputs(source, tmp_path):
        assert [m.set_ids for _, m in lexicon.judgements()] == [(1,), (1,), (1,), (2,)]
        assert list(cognate_detect(lexicon, known="SETS_BY_INFOMAP").sets.values()) == [5, 5, 6, 6]
    kept = tmp_path / "out" / "expert_cognates.csv"
    assert kept.read_bytes() == (source / "cognates.csv").read_bytes()


def borrowings(**columns):
    return [
        {"Target_Form_ID": key} | {name: cells[n] for name, cells in columns.items()}
        for n, key in enumerate(FORMS)
    ]


@pytest.mark.parametrize(
    ("columns", "loans", "note"),
    [
        ({"Likelihood": ["clear", "probable", "possible", ""]}, "ABD", "possible (1)"),
        ({"Likelihood": ["very likely", "very unlikely", "", ""]}, "ACD", "very unlikely (1)"),
        ({"Method": ["lingrex", "sound laws", "", "JD"]}, "BCD", "lingrex (1)"),
        ({"Likelihood": ["clear", "B+", "unlikely", "inherited"]}, "A", "or possible): B+"),
        ({"Borrowing_Detection_Method": ["expert", "", "lingrex", "x"]}, "AB", "lingrex (1)"),
        ({"Xenolog_Cluster_ID": ["1", "1", "2", ""]}, "CD", "Source_Form_ID): A, B"),
        ({"Cluster_ID": "1111", "Source_Form_ID": ["", "A", "A", "D"]}, "BC", "ID): A, D"),
    ],
)
def test_a_borrowing_table_marks_only_what_a_person_calls_a_loan(columns, loans, note, tmp_path):
    source = dataset_with(tmp_path / "in", BorrowingTable=borrowings(**columns))
    assert [loans_of(lexicon) for lexicon in with_outputs(source, tmp_path)] == [loans] * 3
    assert any(note in x for x in read(source).problems() if "borrowings.csv" in x)


def test_a_possible_loan_stays_in_its_set_and_reaches_a_wordlist(tmp_path):
    source = dataset_with(
        tmp_path / "in",
        BorrowingTable=borrowings(Likelihood=["clear", "possible", "inherited", "clear"]),
        CognateTable=cognates("expert", "1112"),
    )
    for lexicon in with_outputs(source, tmp_path):
        assert [x.word.language for x in lexicon.judgements().reflexes()[1]] == ["B", "C"]
        assert lexicon.inherited == {2}
    assert rows_of(tmp_path / "out.tsv")[1]["LOAN"] == "possible"


def test_a_form_s_own_degree_outweighs_its_row_of_the_borrowing_table(tmp_path):
    degrees = ["1. clearly borrowed", "", "3. perhaps borrowed", "4. very little evidence"]
    forms = forms_with(Loan=["true", "false", "false", "false"], Borrowed=degrees)
    source = dataset_with(tmp_path / "in", FormTable=forms, BorrowingTable=borrowings())
    assert [loans_of(lexicon) for lexicon in with_outputs(source, tmp_path)] == ["AB"] * 3


@pytest.mark.parametrize("partial", [False, True])
@pytest.mark.parametrize("name", ["out.tsv", "out"])
def test_a_word_without_a_confidence_has_empty_cells_and_is_no_edit(save, tmp_path, name, partial):
    result = cognate_detect(save(WORDS), partial=partial)
    analysis = result.final_analysis(True).revised(
        lambda row, m: m._replace(confidence=None, next_best=None) if row == 0 else m
    )
    write_analysis(result.lexicon, analysis, path := tmp_path / name, "." not in name, "copy")
    if path.suffix:
        assert [bool(x["EM_CONFIDENCE"]) for x in rows_of(path)[:2]] == [False, True]
    else:
        first = next(iter(valid(path)["CognateTable"]))
        assert (first["Confidence"], first["Doubt"]) == (None, None)
    again = read(path).ours(partial)
    assert again.labels() == analysis.labels() and {m.origin for _, m in again} == {Origin.GUESS}


def after(source, output, *decisions):
    project = Project(source)
    for decision in decisions:
        project.apply(decision)
    project.write(output)
    valid(output)
    return read(output)


@pytest.mark.parametrize("separator", [" ", "+", "|", None])
def test_a_decided_form_reaches_a_copy_of_the_dataset(separator, tmp_path):
    dataset = pycldf.Wordlist.in_dir(tmp_path / "in")
    cells = [[" ".join(x)] if separator == "+" else list(x) for x in FORMS.values()]
    if separator:
        dataset["FormTable", "segments"].separator = separator
    else:
        dataset.remove_columns("FormTable", "Segments")
    dataset.write(FormTable=forms_with(Segments=cells) if separator else forms_with())
    mended = Decision("form", "foot", "B pada", to="t s a + l a")
    lexicon = after(tmp_path / "in", tmp_path / "out", mended)
    assert [" ".join(x.segments) for x in lexicon.words[:2]] == ["p a t a", "t s a + l a"]
    assert lexicon.table.cells("Form")[:2] == ["pata", "tsa+la"]
    assert not any(m.is_edited for _, m in lexicon.ours())


@pytest.mark.parametrize("marked_in", ["FormTable", "BorrowingTable"])
def test_decided_loans_reach_a_copy_of_the_dataset_and_beat_its_marks(marked_in, tmp_path):
    tables = {
        "FormTable": forms_with(Loan=["true", "true", "false", "false"]),
        "BorrowingTable": borrowings()[:2],
    }
    source = dataset_with(tmp_path / "in", **{marked_in: tables[marked_in]})
    kinds = {"A": "inherited", "C": "loan", "D": "inherited"}
    after(source, tmp_path / "a", *(Decision(kind, "foot", x) for x, kind in kinds.items()))
    for lexicon in with_outputs(tmp_path / "a", tmp_path):
        assert (loans_of(lexicon), lexicon.inherited) == ("BC", {0, 3})
    undone = Decision("loan", "foot", "A"), Decision("inherited", "foot", "C")
    lexicon = after(tmp_path / "a", tmp_path / "b", *undone)
    assert (loans_of(lexicon), lexicon.inherited) == ("AB", {2, 3})
