"""`--tree` reads what other programs write. `test_other_programs.py` runs some of those."""

import pytest
from pycldf import Wordlist

from lingpy_em import InputError, read, reconstruct
from lingpy_em.formats.exports.given_trees import read_trees
from tests.helpers import descendants

NAMES = ["Ka'u", "Mōri", "Tonga (North)", "Язык"]
NEXUS = "#NEXUS\nbegin trees;\n{}\nend;\n"
TRANSLATE = "translate 1 Ka_u, 2 Mori, 3 Tonga_North, 4 Yazyk;\n"


def shape(clade):
    """The text has the names and lengths of a tree, and its children in the alphabet's order."""
    below = f"({','.join(sorted(map(shape, clade.children)))})" if clade.children else ""
    return below + clade.name + ("" if clade.length is None else f":{clade.length:g}")


@pytest.fixture
def given(save):
    """Read a tree for a list of these languages, each with its Glottocode if they are a dict."""

    def read_tree(text, languages=NAMES, outgroup=()):
        codes = languages if isinstance(languages, dict) else dict.fromkeys(languages, "")
        rows = [{"DOCULECT": x, "CONCEPT": "I", "IPA": "mi", "GLOTTOCODE": codes[x]} for x in codes]
        trees, notes = read_trees(save(text, "tree"), read(save(rows)), codes).rooted_at(outgroup)
        return " ".join(map(shape, trees)), " ".join(notes)

    return read_tree


@pytest.mark.parametrize(
    "text",
    [
        "(('Ka''u':1,Mōri:0):2,'Tonga (North)':3,Язык:4);",
        "\ufeff((Ka_u:1, Mori:0)1.0e+00:2,\r\nTonga North:3,Yazyk:4)\r\n",
        "((Ka_u:1e0,Mori:0.0)95.2/100:2,Tonga__North_:3,yazyk:4);",
        "[&R] ((Ka_u[&h={1,2}]:[&r=2]1,Mori:0)[&posterior=0.9]:2,Tonga_North:3,Yazyk:4);",
        NEXUS.format(TRANSLATE + 'tree a = [&U] ((1[&p(%)="9"]:1,2:0)1:2,3:3,4:4);'),
        NEXUS.format(TRANSLATE + "tree a = ((1:1,2:0)0.9:2,3:3,4:4); tree a = ((1,2),3,4);"),
        NEXUS.format(
            "translate 1 'Ka''u', 2 Mōri, 3 \"Tonga (North)\", 4 Язык;"
            "tree a = ((1:1,2:0):2,3:3,4:4);"
        ),
        "#nexus begin taxa; dimensions ntax=4; taxlabels Ka_u Mori Tonga_North Yazyk; end;"
        "begin trees; tree * a = ((1:1,Mori:0):2,3:3,4:4); end;",
    ],
)
def test_each_dialect_gives_the_same_tree(given, text):
    tree, notes = given(text)
    assert tree == "((Ka'u:1,Mōri:0):2,Tonga (North):3,Язык:4)"
    assert "--outgroup" in notes


def test_a_clade_keeps_its_name_without_its_support(given):
    tree, notes = given("((Ka_u,Mori)Ka_u-Mori/87,(Tonga_North,Yazyk)Far_West/95/0.9)100;")
    assert (tree, notes) == ("((Ka'u,Mōri)Ka'u-Mōri,(Tonga (North),Язык)Far West)", "")


GLOTTOLOG = (
    "((('Coast [coas1234]','Hill [hill1234]')'Ka''u [kauu1234][kau]-l-',"
    "('Inner [inne1234]')'Tonga {North} [tong1234]-l-')'Ka''u [kaui1234]',"
    "'Mori [mori1234][mor]-l-','Other [othe1234]-l-')'Big [bigg1234]';\n"
    "('Lone [lone1234]-l-')'Lone [lone1234]';"
)


def test_glottolog_s_tree_is_cut_down_to_the_list_by_codes_and_else_by_names(given):
    codes = {"Ka'u": "", "Tonga (North)": "", "Up": "hill1234", "Alone": "lone1234"}
    tree, notes = given(GLOTTOLOG, codes | {"M1": "mori1234", "M2": "mori1234"})
    assert tree == "(((Ka'u,Up)Ka'u_3,Tonga (North))Ka'u_2,(M1,M2)Mori)Big Alone"
    assert "left out: Coast [coas1234], Inner [inne1234], Other" in notes


def test_the_glottocodes_of_a_cldf_dataset_count(save, tmp_path):
    metadata = Wordlist.in_dir(tmp_path / "cldf")
    metadata.add_component("LanguageTable")
    metadata.write(
        LanguageTable=[{"ID": x, "Name": x.upper(), "Glottocode": f"{x * 4}1234"} for x in "abc"],
        FormTable=[{"ID": x, "Language_ID": x, "Parameter_ID": "I", "Form": "mi"} for x in "abc"],
    )
    path = save("((aaaa1234,cccc1234),bbbb1234);", "tree")
    (tree,) = read_trees(path, read(tmp_path / "cldf"), list("ABC")).trees
    assert shape(tree) == "((A,C),B)"


@pytest.mark.parametrize(
    ("text", "outgroup", "expected"),
    [
        ("(A:1,B:2,(C:3,(D:4,E:6)Y:8)X:9);", "E", "((((A:1,B:2):9,C:3):8,D:4):3,E:3)"),
        ("(A:1,B:2,(C:3,(D:4,E:6)Y:8)X:9);", "AB", "(((D:4,E:6)Y:8,C:3)X:4.5,(A:1,B:2):4.5)"),
        ("((A:1,B:2):3,(C:4,(D:5,E:6):7):8);", "C", "(((A:1,B:2):11,(D:5,E:6):7):2,C:2)"),
        ("(A:1,B:2,C:3,D:4,E:5);", "AB", "((A:1,B:2):0,(C:3,D:4,E:5):0)"),
        ("(A,(B,C,D),E);", "ABE", "(((A,E),B),(C,D))"),
        ("((A:1,B):2,(C,D:1,E):3);", "AB", "((A:1,B):2,(C,D:1,E):3)"),
        ("((A,B)X,(C,D,E)Y)Z;", "AB", "((A,B)X,(C,D,E)Y)Z"),
    ],
)
def test_an_outgroup_moves_the_root_and_keeps_all_distances(given, text, outgroup, expected):
    assert given(text, "ABCDE", list(outgroup)) == (expected, "")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(Ka_u,Mori,Tonga_Nort,Yazyk);", r"lacks Tonga \(North\) \(did you mean 'Tonga_Nort'"),
        ("(kauu1234,mori1234);", "in a column GLOTTOCODE"),
        ("(Ka_u,Mori,Tonga_North,Yazyk,Mōri);", "Mōri twice, as 'Mori' and 'Mōri'"),
        (NEXUS.format(TRANSLATE + "tree a=((1,2),3,4); tree b=((1,3),2,4);"), "several trees"),
        ("((Ka_u,Mori),Tonga_North,Yazyk);(Ka_u,(Mori,Tonga_North),Yazyk);", "several trees"),
        ("#NEXUS begin data; end;", "no complete block TREES"),
        (NEXUS.format("tree a;"), "TREE has no tree"),
        (NEXUS.format("translate 1 a 2 b; tree a=(1,2);"), "syntax is broken"),
        ("((Ka_u,Mori),(Tonga_North,Yazyk);", "not a tree"),
        ("(Ka_u:nan,Mori,Tonga_North,Yazyk);", "the length nan"),
        ("(Mōri,Yazyk);".encode("utf-16"), "save the tree as UTF-8"),
        ("", "must hold a tree"),
    ],
)
def test_a_file_that_gives_no_one_tree_is_refused_with_the_cause(given, text, message):
    with pytest.raises(InputError, match=message):
        given(text)


def test_a_label_that_fits_two_languages_is_refused(given):
    with pytest.raises(InputError, match="'Möri' may be 'Móri' or 'Mōri'"):
        given("(Möri,Móri,A);", ["Mōri", "Móri", "A"])


def test_a_namesake_is_left_out(given):
    with pytest.raises(InputError, match="lacks Tonga"):
        given("('Tonga [tong1325]',B,C);", {"Tonga": "tong1318", "B": "", "C": ""})
    tree, notes = given("((Tonga,B),(C,Tónga));", ["Tonga", "B", "C"])
    assert tree == "((B,Tonga),C)" and "left out: Tónga" in notes


def test_an_outgroup_with_a_tree_of_its_own_moves_no_root(given):
    tree, notes = given("((A,B),C);(D);", "ABCD", ["D"])
    assert tree == "((A,B),C) D" and "root none: D" in notes


def test_an_outgroup_must_be_one_branch(given):
    with pytest.raises(InputError, match="no branch of the tree parts A, C"):
        given("((A,B),(C,D));", "ABCD", ["A", "C"])


def test_innovations_follow_the_new_root(save):
    words = save(descendants({"A": [("p", "f")], "B": [("p", "f")], "C": [], "D": []}, 40))
    found = reconstruct(words, tree=save("(A,B,(C,D)100);", "tree"), outgroup="D")
    assert [(x.clade, x.text) for x in found.innovations] == [("A-B", "*p > f")]
