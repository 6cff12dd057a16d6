"""Several sources become one list."""

from types import SimpleNamespace

import openpyxl
import pytest

from benchmarks.glosses import scores
from lingpy_em import Decision, InputError, Project, cognate_detect, inspect, read, reconstruct
from lingpy_em.api.newcomers import on_innovations
from lingpy_em.formats.sources.matching import match_concepts
from lingpy_em.history.findings import Case, Derivation, DerivedForm, Innovation, SoundLaw
from tests.formats.test_doubts import LANGUAGES, LONG, WIDE, text, words
from tests.helpers import EXAMPLE, contents, descendants, rows_of, run

PUBLISHED = """ID\tDOCULECT\tCONCEPT\tIPA\tCOGID\tNOTE
7\tIka\tto eat\tkain\t1\tp. 4
8\tLomu\tto eat\tkaen\t1\t
9\tIka\tthe dog\tasu\t2\t
10\tLomu\tthe dog\tkuri\t-5\t
11\tIka\tbark\tkulit\t3?\t
12\tLomu\tbark\tkuli\t3\t
"""
MINE = "Gloss,IPA,COGID,Note\nEAT,kani,1,sure\ndog (n.),ahu,2,\nto bark,wau,3,\nsago,rumbia,4,\n"


def concepts(theirs, mine):
    sources = {"theirs": theirs, "mine": mine}
    sources = {x: y if isinstance(y, dict) else dict.fromkeys(y, "") for x, y in sources.items()}
    found = [x for x in match_concepts(sources, {}) if x.source == "mine"]
    return {x.gloss: x.concept if x.how.startswith("by") else (x.how, *x.near[:1]) for x in found}


@pytest.mark.parametrize(
    "gloss", ["to eat", "eat (v.)", "EAT", "Eat.", "eat, to", "12. eat", "eat v."]
)
def test_a_gloss_as_people_reword_it(gloss):
    assert concepts(["eat", "drink", "food"], [gloss]) == {gloss: "eat"}


def test_glosses_in_another_language():
    found = concepts(["hand", "water", "to eat"], ["la mano", "agua", "comer"])
    assert found == {"la mano": "hand", "agua": "water", "comer": "to eat"}


def test_what_is_not_clear_stays_apart_with_its_near_match():
    assert concepts(["fly (n.)", "to fly"], ["fly"]) == {"fly": ("doubtful", "to fly")}
    assert concepts(["hand"], ["hand (of a gauge)"]) == {"hand (of a gauge)": ("doubtful", "hand")}
    assert concepts(["mountain"], ["mountian"]) == {"mountian": ("unmatched", "mountain")}


def test_two_concepts_of_one_source_are_never_merged():
    assert concepts(["eat"], ["eat", "to eat"]) == {"eat": "eat", "to eat": ("unmatched",)}
    assert concepts({"a": "1", "b": "1"}, {"b": "1", "a": "1"}) == {"a": "a", "b": "b"}


def test_an_id_in_concepticon_outweighs_the_gloss():
    found = concepts({"fly": "1504", "soar": "1441"}, {"fly": "1441"})
    assert found == {"fly": "soar"}
    assert concepts({"fly": "1504"}, {"fly": "1441"}) == {"fly": ("unmatched", "fly")}


@pytest.mark.parametrize("with_ids", [True, False])
def test_reworded_glosses_find_the_concepts_of_published_datasets(data, with_ids):
    for kind, (precision, recall, _) in scores(with_ids).items():
        # The datasets themselves give some equal glosses different ids.
        assert precision >= (0.975 if "other" in kind else 0.98) and recall >= 0.9, kind


@pytest.mark.parametrize(
    ("theirs", "mine", "expected"),
    [
        ("live (v.)", "live (adj.)", ("doubtful", "live (v.)")),
        ("burn (intr.) (v.)", "to burn (tr.)", ("doubtful", "burn (intr.) (v.)")),
        ("know (v.)", "to know", "know (v.)"),
        ("hide (v.)", "to hide", "hide (v.)"),
        ("arm / hand (n.)", "hand", ("doubtful", "arm / hand (n.)")),
        ("brain (n.)", "to rain", ("unmatched",)),
    ],
)
def test_marks_and_near_matches(theirs, mine, expected):
    assert concepts([theirs], [mine]) == {mine: expected}


@pytest.mark.parametrize(
    ("bare", "marked", "is_sure"),
    [
        ("fly", "a fly", False),
        ("fly", "to fly", False),
        ("wind", "to wind", False),
        ("bite", "bite (n.)", False),
        ("stone", "stone (adj.)", False),
        ("glorp", "to glorp", False),
        ("wind", "the wind", True),
        ("bite", "to bite", True),
        ("cold", "cold (adj.)", True),
    ],
)
def test_a_bare_gloss_has_only_its_usual_part_of_speech(bare, marked, is_sure):
    for theirs, mine in (bare, marked), (marked, bare):
        assert concepts([theirs], [mine]) == {mine: theirs if is_sure else ("doubtful", theirs)}


def test_an_id_or_a_column_gives_the_part_of_speech():
    assert concepts({"fly": "1504"}, ["a fly"]) == {"a fly": "fly"}
    assert concepts({"wind": "960"}, ["to wind"]) == {"to wind": ("doubtful", "wind")}
    glosses = {"root": "", "eat": ""}
    kinds = {("mine", x): "verb" for x in glosses}
    found = match_concepts({"theirs": glosses, "mine": glosses}, {}, kinds)
    assert [x.how for x in found if x.source == "mine"] == ["by gloss", "doubtful"]


def test_homonyms_across_languages_are_not_matched():
    found = concepts(["swallow (v.)", "eye", "water", "to eat"], ["ласточка", "глаз", "вода"])
    assert found == {"ласточка": ("unmatched",), "глаз": "eye", "вода": "water"}
    english = ["pie", "red", "once", "foot", "eye", "water", "fire"]
    found = concepts(english, ["pie", "red", "once", "ojo", "agua", "fuego"])
    matched = {x: y for x, y in found.items() if isinstance(y, str)}
    assert matched == {"pie": "foot", "ojo": "eye", "agua": "water", "fuego": "fire"}


@pytest.mark.parametrize("name", ["Sera.csv", "Sera.sfm"])
def test_a_part_of_speech_beside_the_gloss_counts(save, name):
    rows = [("bark", "v", "wau"), ("fish", "n", "ika"), ("fish", "v", "hii"), ("eat", "v", "kai")]
    mine = "Gloss,POS,IPA\n" + "".join(",".join(row) + "\n" for row in rows)
    if name.endswith("sfm"):
        mine = "".join(f"\\lx {form}\n\\ps {kind}\n\\ge {gloss}\n" for gloss, kind, form in rows)
    book = PUBLISHED.replace("\tbark", "\tbark (n.)").replace("the dog", "fish")
    lexicon = read([save(book, "book.tsv"), save(mine, name)])
    assert [x.concept for x in lexicon.words[6:]] == ["bark", "fish", "fish (v)", "to eat"]


def test_a_table_of_concepts_needs_only_the_rows_that_change(save):
    sources = [save(PUBLISHED, "book.tsv"), save(MINE, "Sera.csv")]
    row = "SOURCE,GLOSS,CONCEPT\nSera.csv,to bark,"
    lexicon = read(sources, concepts=save(row + "bark\n", "match.csv"))
    assert [x.language for x in lexicon.words if x.concept == "bark"] == ["Ika", "Lomu", "Sera"]
    with pytest.raises(InputError, match=r"row 2: no source has the concept 'brak' .did you mean"):
        read(sources, concepts=save(row + "brak\n", "match.csv"))


def test_a_cell_under_concepticon_that_is_no_id_is_kept(save):
    mine = save("Gloss,IPA,Concepticon_ID\neat,kani,1336\ndog,ahu,2009?\n", "Sera.csv")
    table = read([save(PUBLISHED, "book.tsv"), mine]).table
    assert table.cells("CONCEPTICON_ID")[6:] == ["1336", ""]
    assert table.cells("ORIGINAL_CONCEPTICON_ID")[6:] == ["1336", "2009?"]


def test_each_word_keeps_its_source_and_the_sets_of_two_stay_apart(save, tmp_path):
    sources = [save(PUBLISHED, "book.tsv"), save(MINE, "Sera.csv")]
    for name, order in ("a.tsv", sources), ("b.tsv", sources[::-1]):
        cognate_detect(order, known=True, output=tmp_path / name)
    assert (tmp_path / "a.tsv").read_bytes() == (tmp_path / "b.tsv").read_bytes()
    columns = (
        "DOCULECT",
        "CONCEPT",
        "COGID",
        "FROM_SOURCE",
        "ID_IN_SOURCE",
        "GLOSS_IN_SOURCE",
        "NOTE",
    )
    assert [[row[x] for x in columns] for row in rows_of(tmp_path / "a.tsv")][::2] == [
        ["Ika", "to eat", "1", "book.tsv", "7", "to eat", "p. 4"],
        ["Ika", "the dog", "2", "book.tsv", "9", "the dog", ""],
        ["Ika", "bark", "3?", "book.tsv", "11", "bark", ""],
        ["Sera", "to eat", "6", "Sera.csv", "1", "EAT", "sure"],
        ["Sera", "to bark", "8", "Sera.csv", "3", "to bark", ""],
    ]
    assert list(read(tmp_path / "a.tsv").loans()) == [3]


def test_the_matching_is_shown_corrected_and_given_back(save, tmp_path):
    sources, table = [save(PUBLISHED, "book.tsv"), save(MINE, "Sera.csv")], tmp_path / "match.tsv"
    done = run("cldfbench", "em.inspect", *sources, "--concepts-output", table)
    lines = [" ".join(line.split()) for line in done.stdout.splitlines()]
    assert {
        "Glosses matched with those of another source: 2 by gloss",
        "Doubtful glosses, which were not matched (1): ‘to bark’ (near ‘bark’)",
        "Glosses without a match (1): ‘sago’",
        "2 Lomu 3", "3 Sera 2 2",
    } <= set(lines)  # fmt: skip
    first = table.read_text("utf-8-sig")
    assert first.splitlines()[1] == "Sera.csv\tto bark\tto bark\tdoubtful\tbark"
    save(
        first.replace("to bark\tto bark", "to bark\tbark").replace("EAT\tto eat", "EAT\t"),
        table.name,
    )
    found = inspect(sources, concepts=table)
    assert [w.concept for w in found.lexicon.words[6:]] == ["EAT", "the dog", "bark", "sago"]
    save(first.replace("sago\tsago", "sago\tto eat"), table.name)
    with pytest.raises(InputError, match=r"row \d: ‘sago’ and ‘EAT’ of Sera.csv are both matched"):
        read(sources, concepts=table)


def test_a_language_in_two_sources_stays_apart_unless_it_is_joined(save):
    sources = [save(PUBLISHED, "book.tsv"), save(MINE, "ika.csv")]
    lexicon = read(sources)
    assert lexicon.languages.names == ["Ika (book)", "Lomu", "ika (ika)"]
    assert any("add --join Ika): Ika" in note for note in lexicon.problems())
    assert read(sources, join="ika").languages.names == ["Ika", "Lomu"]
    with pytest.raises(InputError, match="no two sources have a language 'Lomu'"):
        read(sources, join="Lomu")


def test_a_folder_with_a_file_for_each_language_is_one_source(save, tmp_path):
    for name in LANGUAGES:
        rows = [
            [str(i), *x[1:], str(i)] for i, x in enumerate((x for x in LONG if x[0] == name), 1)
        ]
        save(text([["ID", "Gloss", "IPA", "COGID"], *rows]), f"lists/{name}.tsv")
    save("About these lists", "lists/README.txt"), save(b"\xff", "lists/map.png")
    lexicon = read(tmp_path / "lists")
    assert words(lexicon) == sorted(LONG) and len(lexicon.judgements().places()) == 8
    assert "Not read, since they are no tables: map.png" in lexicon.problems()


def test_the_ids_of_a_folder_are_settled_once(save, tmp_path):
    ids = {"Ika": "11111111", "Lomu": "11111111", "Sera": "12345678"}
    for name, own in ids.items():
        rows = [x for x in LONG if x[0] == name]
        case = str.upper if name == "Lomu" else str
        rows = [[case(x[1]), x[2], key] for x, key in zip(rows, own, strict=True)]
        save(text([["Gloss", "IPA", "COGID"], *rows]), f"lists/{name}.tsv")
    for options in {}, {"set_ids": "per-concept"}:
        places = read(tmp_path / "lists", **options).judgements().places().values()
        assert sorted(map(len, places)) == [1] * 7 + [2] * 7 + [3]


def test_a_workbook_with_a_sheet_for_each_language(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About this survey"])
    for name in LANGUAGES:
        sheet = book.create_sheet(name)
        for row in ["Gloss", "IPA"], *(x[1:] for x in LONG if x[0] == name):
            sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    lexicon = read(tmp_path / "book.xlsx")
    assert words(lexicon) == sorted(LONG)
    assert "Not read, since they are no tables: Sheet" in lexicon.problems()


@pytest.mark.parametrize("step", [1, -1])
def test_options_go_to_the_tables_that_need_them_in_any_order(save, step):
    book, mine = save(PUBLISHED, "book.tsv"), save("Gloss,Form\neat,kaNi\ndog,aSu\n", "mine.csv")
    lexicon = read([book, mine][::step], language_name="Sera", asjp=True)
    assert lexicon.languages.names == ["Ika", "Lomu", "Sera"]
    assert lexicon.words[-1].sounds == ("a", "ʃ", "u")
    wide = save(text([row[:3] for row in WIDE]), "wide.tsv")
    other = save(text([["Wer", "Was", "IPA"], *(x for x in LONG if x[0] > "M")]), "other.tsv")
    options = {"layout": "wide", "language_name": "Sera"}
    one = save(text([["Gloss", "IPA"], *(x[1:] for x in LONG if x[0] == "Sera")]), "one.tsv")
    assert words(read([wide, one][::step], **options)) == sorted(x for x in LONG if x[0] < "T")
    options = {"layout": "wide", "language_column": "Wer", "concept_column": "Was"}
    assert words(read([wide, other][::step], **options)) == sorted(LONG)
    with pytest.raises(InputError, match=r"mine.csv, one.tsv: --language-name X could be for"):
        read([mine, one][::step], language_name="X")


def test_a_name_does_not_replace_the_languages_of_a_table(save):
    with pytest.raises(InputError, match="DOCULECT names the languages, so leave out"):
        read(save(PUBLISHED), language_name="Sera")


def test_a_reading_has_a_part_for_each_table(save, tmp_path):
    wide = save(text([row[:3] for row in WIDE]), "wide.tsv")
    other = save(text([["Wer", "Was", "IPA"], *(x for x in LONG if x[0] > "M")]), "other.tsv")
    inspect([wide, other], output=tmp_path / "how.txt", language_column="Wer", concept_column="Was")
    assert words(read([other, wide], reading=tmp_path / "how.txt")) == sorted(LONG)


def test_no_source_is_replaced(save, tmp_path):
    sources = [save(PUBLISHED, "book.tsv"), save(MINE.replace(",", "\t"), "Sera.tsv")]
    before = contents(tmp_path)
    for output in sources:
        with pytest.raises(InputError, match="input"):
            cognate_detect(sources, output=output, force=True)
    assert contents(tmp_path) == before


def test_corrections_in_an_output_hold_when_a_language_is_added(save, tmp_path):
    move = Decision("move", "hand", "Italian", to="English")
    cognate_detect(EXAMPLE, exclude_column="COGID", decisions=move, output=tmp_path / "first.tsv")
    result = cognate_detect([tmp_path / "first.tsv", save("Gloss,IPA\nhand,hɑnt\n", "New.csv")])
    sets = {w.language: result.sets[w.id] for w in result.lexicon.words if w.concept == "hand"}
    assert sets["Italian"] == sets["English"] == sets["New"]


def test_sets_of_morphemes_from_cldf_are_joined(data, save):
    alone = read(data / "cldf" / "kahd")
    joined = read([data / "cldf" / "kahd", save("Gloss,IPA\nabove,ama\n", "New.csv")])
    for partial in False, True:
        groups = [
            sorted(sorted(row for row, _ in own) for own in x.judgements(partial).places().values())
            for x in (alone, joined)
        ]
        assert groups[0] == groups[1] and groups[0]
    assert joined.words[-1].concept == "ABOVE" and joined.partial == alone.partial


def test_a_new_language_is_placed_with_its_relatives_and_its_innovations(save, tmp_path):
    west, far = [("p", "f"), ("s", "h")], [("k", "x"), ("l", "r"), ("u", "y")]
    changes = {
        "A": [],
        "B": [("o", "u")],
        "C": west,
        "D": west + far,
        "E": [*west, *far, ("t", "d")],
    }
    rows = descendants(changes | {"New": [*west, ("e", "i")]}, concepts=80)
    mine = [{"CONCEPT": x["CONCEPT"], "TOKENS": x["TOKENS"]} for x in rows[-80:]]
    for x in rows[:20] + rows[80:100]:  # the first two have their own words for some concepts
        x["COGID"], x["TOKENS"] = x["COGID"] + 100, x["TOKENS"][::-1]
    sources, output = [save(rows[:-80], "book.tsv"), save(mine, "New.tsv")], tmp_path / "all.tsv"
    done = run("cldfbench", "em.detect", *sources, "--known", "--output", output)
    assert "Nearest to New, by the concepts with a cognate: C (80 of 80), D (80" in done.stdout
    assert all(x["EMID"] == x["COGID"] for x in rows_of(output) if x["DOCULECT"] != "New")
    shares, lacks = reconstruct(output, outgroup=["A", "B"]).summary().split("that New ")[1:]
    assert shares.startswith("shares") and "*p > f" in shares and "*k > x" not in shares
    assert lacks.startswith("lacks") and "*k > x" in lacks and "*p > f" not in lacks


def newcomer_lines(save, clades, own_words):
    """Each clade has had *e > æ in three sets. Sera's words are in those, and then in others."""
    rows = "".join(f"{x},eat,kai,1,{x == 'Sera'}\n" for x in ("Ika", "Lomu", "Sera"))
    lexicon = read(save("DOCULECT,CONCEPT,IPA,COGID,FROM_SOURCE\n" + rows, "all.csv"))
    sets = [SimpleNamespace(set_id=x, concepts=["eat"]) for x in "12345"]
    cases = [Case(x, tuple("pet"), tuple("pæt"), (), "") for x in sets[:3]]
    innovations = [
        Innovation(clade, own, "sound change", "*e > æ", sets, [], False, 1.0, [])
        for clade, own in clades.items()
    ]
    changes = [
        SimpleNamespace(number=1, clade=x, text="*e > æ", examples=cases[:2], exceptions=cases[2:])
        for x in clades
    ]
    member = SimpleNamespace(word=SimpleNamespace(language="Sera"))
    ways = [
        Derivation(x, member, [DerivedForm(tuple(word), "Sera", 2 if "k" in word else None)], "")
        for x, word in zip(sets, own_words.split(), strict=False)
    ]
    laws = [SoundLaw("Sera", "e", "æ", "", [], [], 1, "B")]
    found = SimpleNamespace(innovations=innovations, changes=changes, derivations=ways, laws=laws)
    return list(on_innovations(lexicon, lexicon.judgements(), found))


def test_a_newcomer_shares_each_change_once_and_only_with_its_own_clades(save):
    lines = newcomer_lines(save, {"A": ["Ika"], "B": ["Sera", "Lomu"]}, "pæt")
    assert lines[:2] == ["Innovations that Sera shares: 1", "  *e > æ (in B)"]


@pytest.mark.parametrize(
    ("own_words", "shares", "lacks"),
    [
        ("fæt pæt pet", 1, 0),
        ("pæt pet fet", 0, 1),
        ("pæt pet", 0, 0),
        ("pit pit pæt", 0, 0),
        ("pæt pæt pet sel", 0, 0),
        ("pæt pæt pet kel", 1, 0),  # a later change has given the word with k
    ],
)
def test_a_newcomers_own_words_outweigh_its_place_in_the_tree(save, own_words, shares, lacks):
    lines = newcomer_lines(save, {"B": ["Ika", "Lomu", "Sera"]}, own_words)
    assert [x for x in lines if x.startswith("Innovations")] == [
        f"Innovations that Sera shares: {shares}",
        f"Innovations of its nearest relatives that Sera lacks: {lacks}",
    ]


def test_parts_of_speech_are_shown_as_read_where_they_count(save):
    book = save(PUBLISHED.replace("NOTE", "POS"), "book.tsv")
    mine = save("Gloss,POS,IPA\neat,v,kai\nfish,n,ika\n", "Sera.csv")
    said = "parts of speech, which tell glosses apart"
    assert [inspect(x).summary().count(said) for x in (book, mine, [book, mine])] == [0, 1, 2]


def test_sets_that_nobody_has_compared_are_not_taken_as_judged_apart(save):
    files = [save(PUBLISHED, "book.tsv"), save(MINE, "Sera.csv")]
    assert (
        not Project(files).analysis.judged() and "nobody has compared" in Project(files).summary()
    )
    assert Project(files, sets="expert").analysis.judged()
    save(MINE.replace(",1,", ",,").replace(",2,", ",,"), "Sera.csv")
    assert Project(files).analysis.judged()
