"""The files of FLEx, Toolbox, ASJP and STARLING. All words here are invented."""

import pytest

from lingpy_em import InputError, cognate_detect, read
from tests.helpers import EXAMPLE, rows_of, run

LIFT = """<?xml version="1.0" encoding="UTF-8" ?>
<lift producer="SIL.FLEx 9" version="0.13">
<header><fields>
<field tag="tone"><form lang="en"><text>no word</text></form></field></fields></header>
<entry id="a">
 <lexical-unit><form lang="qaa"><text>lango</text></form>
  <form lang="qaa-fonipa"><text>la<span lang="qaa">ŋ</span>o</text></form>
  <form lang="qaa-Zxxx-x-audio"><text>lango.wav</text></form></lexical-unit>
 <sense><grammatical-info value="Noun"/><gloss lang="es"><text>mosca</text></gloss>
  <gloss lang="en"><text>fly</text></gloss>
  <example><form lang="qaa"><text>no word</text></form></example>
  <subsense><definition><form lang="en"><text>gnat</text></form></definition></subsense></sense>
</entry>
<entry id="b"><lexical-unit><form lang="qaa"><text>lele</text></form></lexical-unit>
 <pronunciation><form lang="qaa"><text>lɛlɛ</text></form></pronunciation>
 <etymology type="borrowed" source="Lomu"><gloss lang="en"><text>no gloss</text></gloss></etymology>
 <sense><grammatical-info value="Verb"/><gloss lang="en"><text>fly</text></gloss></sense>
</entry>
<entry id="c" dateDeleted="2020-01-01"><lexical-unit><form lang="qaa"><text>kuri</text></form>
 </lexical-unit><sense><gloss lang="en"><text>dog</text></gloss></sense></entry>
</lift>
"""
TOOLBOX = r"""\_sh v3.0  400  MDF 4.0

\lx lima
\ph ˈlima
\ps n
\sn 1
\gn tangan
\gn lengan
\ge hand ; lower_arm
\xv no word
\sn 2
\de handle of
a pot
\se lima-lima
\ph limaˈlima
\ge glove

\lx kursi
\ph kurˈsi
\ge chair
\bw Malay (no doubt)
"""
ASJP = """     2    28  1700
(I4,20X,10A1)
   1                    I
  12                    two

a

IKA{AN.OCEANIC|Austronesian,Oceanic@Austronesian}
 3   -2.50   21.75        2500         qaa
1 I\tNa*, %ako // lit. 'self'
12 two\tXXX //
LOMU{Oth.CREOLES|Creole}
 3   -2.50   21.75          -1
12.         Two\trw~a//
1 me\tNo /
"""
STARLING = """Number\tWord\tIka\tIka #\tIka notes\tLomu\tLomu #\tLomu notes
0\t\t20\t0\t\t20\t0\t
1\teye\tmata {mata}\t1\tcf. face\tmaka {maca}\t1\t
1\teye\twolo\t2\t\tola\t2\t
2\tear\ttaliŋa\t1\t\tkupi\t-1\t
3\tsky\t\t-1\t\tlani\t1\t
"""


def words(lexicon):
    loans = lexicon.loans()
    return [
        (w.language, w.concept, w.spelling + "!" * (row in loans))
        for row, w in enumerate(lexicon.words)
        if w.usable
    ]


def test_lift(save):
    lexicon = read(save(LIFT, "Ika.lift"))
    assert words(lexicon) == [
        ("Ika", "fly (Noun)", "laŋo"), ("Ika", "gnat", "laŋo"), ("Ika", "fly (Verb)", "lɛlɛ!"),
    ]  # fmt: skip
    assert lexicon.table.row_numbers == [5, 5, 14] and "example (1)" in lexicon.problems()[-1]
    other = read(save(LIFT, "export.xml"), concept_column="GLOSS_es", language_name="Tovi")
    assert words(other) == [("Tovi", "mosca", "laŋo")]


def test_toolbox(save):
    assert [x[1:] for x in words(read(save(TOOLBOX, "Ika.txt")))] == [
        ("hand", "ˈlima"), ("lower arm", "ˈlima"), ("handle of a pot", "ˈlima"),
        ("glove", "limaˈlima"), ("chair", "kurˈsi!"),
    ]  # fmt: skip


def test_the_many_kinds_of_one_thing_are_no_synonyms(save):
    forms = [
        a + b + "ka"
        for a in "ptkmnslrwbd"
        for b in ("a", "e", "i", "o", "u", "ai", "au", "oi", "ia", "ua")
    ]
    trees = save("".join(f"\\lx {x}\n\\ge tree_sp.\n" for x in forms), "Ika.sfm")
    words = read([trees, EXAMPLE]).words
    assert len({word.concept for word in words if word.language == "Ika"}) == 110


def test_asjp(save):
    lexicon = read(save(ASJP, "lists.txt"))
    assert words(lexicon) == [
        ("IKA", "I", "ŋã"), ("IKA", "I", "ako!"), ("LOMU", "two", "rʷa"), ("LOMU", "I", "ŋo"),
    ]  # fmt: skip
    assert lexicon.families == {"IKA": "AN"}
    assert lexicon.table.rows[0][-2:] == ["qaa", "lit. 'self'"]


def test_starling_also_in_the_output(save, tmp_path):
    cognate_detect(save(STARLING), layout="wide", output=tmp_path / "out.tsv")
    for lexicon in read(save(STARLING), layout="wide"), read(tmp_path / "out.tsv"):
        assert [x[2] for x in words(lexicon)] == [
            "mata",
            "maka",
            "wolo",
            "ola",
            "taliŋa",
            "kupi!",
            "lani",
        ]
        ids = [own[0].set_id if own else "" for own in lexicon.judgements().memberships]
        assert ids == ["eye:1", "eye:1", "eye:2", "eye:2", "ear:1", "", "sky:1"]
    assert rows_of(tmp_path / "out.tsv")[0]["notes"] == "cf. face"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "\ufeffWordSurv version 7\n", "WordSurv's; export the comparison"),
        ("a.dbf", b"\x03\xff\0", "STARLING's own database; export"),
        ("a.xml", '<?xml version="1.0"?>\n<languageproject>', "export the lexicon as LIFT"),
        ("a.docx", b"PK\x03\x04", "word processor's; copy its table"),
        ("a.lift", LIFT[:-30], "this LIFT file is damaged"),
        ("a.lift", '<lift version="0.13"/>', "no entry has a gloss"),
        ("a.txt", "\\ref 1\n\\tx mata ko\n", "Toolbox file is no dictionary"),
        ("a.txt", ASJP.replace("12 two\t", "two "), "row 11: expected a number, a gloss, a tab"),
    ],
)
def test_what_we_do_not_read_is_named(save, name, content, message):
    with pytest.raises(InputError, match=message):
        read(save(content, name))


def test_one_language_is_shown_but_not_compared(save, tmp_path):
    path = save(TOOLBOX, "Ika.sfm")
    done = run("cldfbench", "em.inspect", path)
    assert done.returncode == 0 and "5 words, 1 language" in done.stdout
    with pytest.raises(InputError, match="only one language"):
        cognate_detect(path)


def test_no_gloss_pronunciation_or_definition_is_lost(save):
    lift = """<lift version="0.13"><entry><lexical-unit><form lang="q-fonipa"><text>ˈbulan</text>
    </form></lexical-unit><pronunciation><form lang="q-fonipa"><text>ˈvula</text></form>
    </pronunciation><sense><gloss lang="en"><text>moon; month</text></gloss><gloss lang="en">
    <text>lamp</text></gloss><definition><form lang="en"><text>a light</text></form></definition>
    </sense></entry></lift>"""
    toolbox = "\\lx bulan\n\\ph ˈbulan\n\\ph ˈvula\n\\ge moon; month\n\\ge lamp\n\\de a light\n"
    for path in save(lift, "Ika.lift"), save(toolbox, "Ika.sfm"):
        lexicon = read(path)
        assert [x[1:] for x in words(lexicon)] == [(x, "ˈbulan") for x in ("moon", "month", "lamp")]
        assert lexicon.table.cells("OTHER_PRONUNCIATIONS") == ["ˈvula"] * 3
        assert lexicon.table.cells("DEFINITION") == ["a light"] * 3


@pytest.mark.parametrize("step", [1, -1])
def test_the_order_of_asjp_lists_does_not_name_a_concept(save, step):
    head = "{AN.OC|Au}\n 3   -2.50   21.75        2500         qaa\n"
    lists = [f"IKA{head}12 two\tdua //\n", f"LOMU{head}12 dos\trua //\n"]
    assert {x.concept for x in read(save("".join(lists[::step]), "a.txt")).words} == {"two"}
