"""Dictionaries as input, and outputs across meanings that come back with corrections.

No test relies on what the search guesses: the sets of each first output are the example's COGID.
"""

import random
from collections import defaultdict
from dataclasses import replace
from xml.sax.saxutils import escape

import pytest

from lingpy_em import Decision, InputError, Project, cognate_detect, inspect, read
from lingpy_em.data.analysis import Origin
from lingpy_em.formats.dataset import write_analysis
from lingpy_em.support.limits import check_search
from tests.editing import Wordlist, opened
from tests.helpers import ROOT, rows_of

DICTIONARIES = ROOT / "examples" / "dictionaries.tsv"
ROWS = rows_of(DICTIONARIES)
OPTION = "add --across-meanings"


def number(language, spelling):
    return next(
        int(x["ID"]) for x in ROWS if (x["DOCULECT"], x["SPELLING"]) == (language, spelling)
    )


def mates(*numbers):
    sets = {ROWS[n - 1]["COGID"] for n in numbers}
    return {int(x["ID"]) for x in ROWS if x["COGID"] in sets}


def set_of(n):
    return int(ROWS[n - 1]["COGID"])


DEER, TIER, DOG = number("English", "deer"), number("German", "Tier"), number("English", "dog")
HOUND, HUND, TOWN = number("English", "hound"), number("German", "Hund"), number("English", "town")
ANIMAL, ZAUN = number("English", "animal"), number("German", "Zaun")


def table(path, rows, columns=("ID", "DOCULECT", "GLOSS", "IPA")):
    lines = [columns, *([row.get(name, "") for name in columns] for row in rows)]
    path.write_text("".join("\t".join(line) + "\n" for line in lines), "utf-8")
    return path


def senses(language):
    return [(x["IPA"], x["GLOSS"].split("; ")) for x in ROWS if x["DOCULECT"] == language]


def lift(path, entries, language="en"):
    def entry(form, glosses):
        own = (f'<gloss lang="{language}"><text>{escape(x)}</text></gloss>' for x in glosses)
        unit = f'<lexical-unit><form lang="x-fonipa"><text>{form}</text></form></lexical-unit>'
        return f"<entry>{unit}{''.join(f'<sense>{x}</sense>' for x in own)}</entry>"

    path.write_text(f'<lift version="0.13">{"".join(entry(*x) for x in entries)}</lift>', "utf-8")
    return path


def toolbox(path, entries):
    def entry(form, glosses):
        return f"\\lx {form}\n" + "".join(f"\\sn {n}\n\\ge {x}\n" for n, x in enumerate(glosses, 1))

    path.write_text("\n".join(entry(*x) for x in entries), "utf-8")
    return path


def entries_of(lexicon):
    found = defaultdict(list)
    for row, name in lexicon.entries.items():
        found[lexicon.words[row].language, name].append(row)
    return list(found.values())


# Reading


@pytest.fixture
def files(tmp_path):
    german = [*senses("German"), ("baŋk", ["bench", "shoal"]), ("baŋk", ["bank for money"])]
    dutch = [{"Gloss": "; ".join(glosses), "IPA": form} for form, glosses in senses("Dutch")]
    return [
        lift(tmp_path / "English.lift", senses("English")),
        toolbox(tmp_path / "German.db", german),
        table(tmp_path / "Dutch.tsv", dutch, ("Gloss", "IPA")),
    ]


def test_a_file_for_each_language_keeps_its_glosses_and_its_entries(files):
    lexicon = Project(files, across_meanings=True).as_read
    english = [(w.spelling, w.concept) for w in lexicon.words if w.language == "English"]
    assert english == [(form, x) for form, glosses in senses("English") for x in glosses]
    dutch = [w.concept for w in lexicon.words if w.language == "Dutch"]
    assert dutch == ["; ".join(glosses) for _, glosses in senses("Dutch")]
    glosses = [[lexicon.words[row].concept for row in rows] for rows in entries_of(lexicon)]
    assert ["tongue", "language"] in glosses
    assert ["bench", "shoal"] in glosses and ["bank for money"] in glosses


@pytest.mark.parametrize("suffix", [".tsv", ""])
def test_senses_stay_in_one_set_and_a_second_run_gives_the_same(files, tmp_path, suffix):
    output = tmp_path / f"sets{suffix}"
    first = cognate_detect(files, across_meanings=True, output=output)
    sets, entries = first.analysis.labels(), entries_of(first.lexicon)
    assert sum(len(rows) > 1 for rows in entries) > 5
    assert all(len({sets[row] for row in rows}) == 1 for rows in entries)
    second = cognate_detect(output, across_meanings=True)
    assert entries_of(second.lexicon) == entries
    assert second.analysis.labels() == sets


def test_glosses_in_two_languages_need_only_the_option(tmp_path):
    paths = [
        lift(tmp_path / "A.lift", [("kasa", ["house"]), ("manu", ["hand"]), ("akwa", ["water"])]),
        lift(tmp_path / "B.lift", [("kaza", ["casa, hogar"]), ("piʃ", ["pez"])], "es"),
        lift(tmp_path / "C.lift", [("kas", ["здание"]), ("lup", ["волк"]), ("sol", [])], "ru"),
    ]
    text = inspect(paths).summary()
    assert OPTION in text and "Entries: 7;" in text and "without a match" not in text
    with pytest.raises(InputError, match=f"no concept has forms in two languages.*{OPTION}"):
        cognate_detect(paths)
    assert cognate_detect(paths, across_meanings=True).analysis.labels().count("") == 1


def test_commas_in_glosses_are_not_taken_for_the_delimiter(tmp_path):
    rows = [{"GLOSS": f"{x['GLOSS']}, and so on, or so", "IPA": x["IPA"]} for x in ROWS[:20]]
    words = read(table(tmp_path / "English.tsv", rows, ("GLOSS", "IPA"))).words
    assert [word.concept for word in words] == [row["GLOSS"] for row in rows]


def test_a_dictionary_may_have_hundreds_of_kinds_of_tree(tmp_path):
    rng = random.Random(0)
    forms = ["".join(map(rng.choice, ("ptkmns", "aiu") * 3)) for _ in range(200)]
    trees = [(form, ["kind of tree"]) for form in forms]
    paths = [
        lift(tmp_path / "English.lift", senses("English") + trees),
        lift(tmp_path / "Swedish.lift", senses("Swedish") + [(x + "n", y) for x, y in trees]),
    ]
    assert sum(word.concept == "kind of tree" for word in read(paths).words) == 400
    rows = [{"DOCULECT": "German", "GLOSS": "kind of tree", "IPA": form} for form in forms]
    assert len(read(table(tmp_path / "all.tsv", ROWS + rows)).words) == len(ROWS) + 200


def test_too_large_a_search_is_refused(monkeypatch):
    check_search("x", list("abcdefghij") * 10_000)
    monkeypatch.setattr("lingpy_em.support.limits.MAX_SEARCH", 751)
    with pytest.raises(InputError, match=r"752 words × languages .*\(188 × 4\); the limit is 751"):
        cognate_detect(DICTIONARIES, across_meanings=True)


def test_a_single_known_set_holds_across_its_glosses(tmp_path):
    rows = [x if int(x["ID"]) in mates(TOWN) else x | {"COGID": ""} for x in ROWS]
    path = table(tmp_path / "x.tsv", rows, ("DOCULECT", "GLOSS", "IPA", "COGID"))
    assert list(read(path).judgements().places()) == [set_of(TOWN)]


# Corrections


class Output:
    """Its guesses are the example's sets. A word goes by its id."""

    def __init__(self, folder, suffix, own=None):
        columns = "ID", "DOCULECT", "GLOSS", "IPA", *["COGID"] * bool(own)
        rows = [x | {"COGID": x["COGID"] * (int(x["ID"]) in (own or ()))} for x in ROWS]
        lexicon = read(table(folder / "words.tsv", rows, columns))
        sets = read(DICTIONARIES).judgements().revised(lambda _, m: m._replace(origin=Origin.GUESS))
        sets = replace(sets, words=lexicon.words, settings={"across_meanings": True})
        write_analysis(lexicon, sets, folder / f"first{suffix}", not suffix, "")
        self.sheet = opened(folder / f"first{suffix}")

    def put(self, n, text, what="set"):
        if isinstance(self.sheet, Wordlist):
            column = {"set": "EMID", "mark": "CHECKED", "own": "COGID"}[what]
            self.sheet.rows[n - 1][column] = str(text)
        else:
            row = next(x for x in self.sheet.cognates if x["Form_ID"] == str(n))
            row[{"set": "Cognateset_ID", "mark": "Checked"}[what]] = str(text)

    def read(self):
        return read(self.sheet.save()).ours()

    def rerun(self, **options):
        path = self.sheet.path.with_stem(self.sheet.path.stem + "+")
        result = cognate_detect(self.sheet.save(), output=path, across_meanings=True, **options)
        self.sheet = opened(path)
        return result


def judged(analysis):
    return {row + 1 for row, _ in analysis.judged()}


def beside(analysis, n):
    places = analysis.judged().places()[analysis.memberships[n - 1][0].set_id]
    return {row + 1 for row, _ in places}


@pytest.fixture(params=[".tsv", ""])
def output(request, tmp_path):
    return Output(tmp_path, request.param)


def test_an_id_holds_throughout_the_list_and_lasts(output):
    assert not judged(output.read())
    output.put(DOG, set_of(HUND))
    output.put(TOWN, "new")
    touched = mates(DOG, HUND, TOWN)
    assert judged(output.read()) == touched
    result = output.rerun()
    yours = {(x.kind, x.members[0].word.id) for x in result.changes() if x.by_linguist}
    assert {(kind, int(n)) for kind, n in yours} == {("merge", DOG), ("split", TOWN)}
    sets = output.read()
    assert judged(sets) == touched and sets.across_meanings
    assert beside(sets, DOG) == mates(DOG, HUND) and beside(sets, TOWN) == {TOWN}
    assert [sets.labels()[n - 1] for n in (DOG, ZAUN)] == [str(set_of(n)) for n in (HUND, ZAUN)]


@pytest.mark.parametrize(
    ("typed", "together"), [("new", False), ("new2", True), (900, True)]
)  # fmt: skip
def test_a_new_id_takes_a_word_out_of_its_set(output, typed, together):
    for n in DEER, TIER, TOWN:
        output.put(n, typed)
    sets = output.read()
    assert judged(sets) == mates(DEER, TOWN)
    assert beside(sets, DEER) == {DEER, TIER, *[TOWN] * together}


def test_to_renumber_a_whole_set_judges_nothing(output):
    for n in mates(DEER):
        output.put(n, 900)
    assert not judged(sets := output.read()) and sets.labels()[TIER - 1] == "900"


def test_a_mark_vouches_for_the_set_until_it_is_removed(output):
    output.put(TIER, "x", "mark")  # English "animal" has the same gloss
    assert judged(output.read()) == mates(TIER)
    output.rerun()
    assert judged(output.read()) == mates(TIER)
    output.put(TIER, "", "mark")
    assert not judged(output.read())


def test_an_output_without_its_comments_is_still_weighed_across_meanings(tmp_path):
    assert Project(Output(tmp_path, ".tsv").sheet.save()).model.across_meanings


def test_without_the_option_dictionaries_stop_and_a_wordlist_keeps_the_corrections(tmp_path):
    with pytest.raises(InputError, match=OPTION):
        cognate_detect(Output(tmp_path, ".tsv").sheet.save())
    rows = [x | {"GLOSS": f"meaning {x['COGID']}"} for x in ROWS]
    path = tmp_path / "list-sets.tsv"
    cognate_detect(table(tmp_path / "list.tsv", rows), across_meanings=True, output=path)
    sheet = Wordlist(path)
    sheet.rows[DEER - 1]["COGID"] = sheet.rows[HUND - 1]["COGID"]
    before = read(sheet.save()).ours().judged()
    result = cognate_detect(path, output=tmp_path / "within.tsv")
    assert "between different meanings are dropped" in result.summary()
    after = read(tmp_path / "within.tsv").ours().judged()
    assert after.places() == before.places() and HUND in beside(after, DEER)


def test_known_sets_and_corrections_in_either_column(tmp_path):
    own = mates(DEER, HUND, TOWN)
    output = Output(tmp_path, ".tsv", own)
    assert judged(output.rerun(known=True).analysis) == own
    output.put(DOG, set_of(HUND), "own")
    output.put(TOWN, set_of(DEER))
    for _ in range(2):
        sets = output.rerun(known=True).analysis
        assert beside(sets, DOG) == mates(DOG, HUND)
        assert beside(sets, TOWN) == mates(DEER) | {TOWN}
        assert [sets.labels()[n - 1] for n in own - {TOWN}] == [
            str(set_of(n)) for n in own - {TOWN}
        ]


# Decisions


def name(n):
    return "{DOCULECT} {IPA} ‘{GLOSS}’".format(**ROWS[n - 1]).replace(";", ",")


def decision(kind, *words, to=None):
    return Decision(
        kind, ROWS[words[0] - 1]["GLOSS"], list(map(name, words)), name(to) if to else ""
    )


def test_decisions_between_glosses_can_be_undone_and_are_written(tmp_path):
    project = Project(Output(tmp_path, ".tsv").sheet.save())
    start = project.analysis.labels()
    for step, word, together, theirs in [
        (decision("move", DOG, to=HUND), DOG, mates(DOG, HUND), mates(DOG, HUND)),
        (decision("merge", DEER, TOWN), DEER, mates(DEER, TOWN), mates(DEER, TOWN)),
        (decision("split", DEER, TIER), DEER, {DEER, TIER}, mates(DEER)),
        (decision("confirm", TIER), TIER, mates(TIER), mates(TIER)),
        (decision("cognate", ANIMAL, TIER), TIER, {ANIMAL, TIER}, {ANIMAL, TIER}),
        (decision("apart", DEER, to=TIER), DEER, {DEER}, {DEER, TIER}),
    ]:
        project.apply(step)
        project.write(tmp_path / f"{step.kind}.tsv")
        for sets in project.analysis, read(tmp_path / f"{step.kind}.tsv").ours():
            assert (beside(sets, word), judged(sets)) == (together, theirs)
        project.undo()
        assert project.analysis.labels() == start and not judged(project.analysis)


def test_decisions_leave_your_numbers_with_their_sets():
    steps = (
        decision("move", HOUND, to=DOG),
        decision("split", TOWN),
        decision("merge", ANIMAL, DEER),
    )
    sets = cognate_detect(DICTIONARIES, across_meanings=True, known=True, decisions=steps).sets
    moved = {HOUND: set_of(DOG), ANIMAL: set_of(DEER), TOWN: 61}
    assert sets == {n: set_of(n) for n in sets} | moved


def test_colleagues_who_name_different_glosses_of_one_set_disagree(tmp_path):
    columns, paths = ("DECISION", "CONCEPT", "WORDS"), []
    for x in decision("merge", ANIMAL, DEER), decision("split", DEER):
        row = dict(zip(columns, (x.kind, x.concept, "; ".join(x.words)), strict=True))
        paths.append(table(tmp_path / f"{x.kind}.tsv", [row], columns))
    assert not Project(Output(tmp_path, ".tsv").sheet.save(), decisions=paths).decisions


def test_glosses_that_differ_in_a_semicolon_name_their_own_words(tmp_path):
    rows = [x | {"GLOSS": "deer; stag"} if int(x["ID"]) == TIER else x for x in ROWS]
    path = table(tmp_path / "x.tsv", rows, ("ID", "DOCULECT", "GLOSS", "IPA", "COGID"))
    step = Decision("move", "dog", "English", "German tiːr ‘deer, stag’")
    assert DOG in beside(Project(path, decisions=[step]).chosen, TIER)


def test_a_mended_form_and_a_loan_hold_for_all_senses_of_an_entry(tmp_path):
    rows = [x | {"ENTRY": x["ID"]} for x in ROWS]
    rows.append(rows[DEER - 1] | {"ID": "999", "GLOSS": "venison"})
    source = table(tmp_path / "senses.tsv", rows, ("ID", "DOCULECT", "GLOSS", "IPA", "ENTRY"))
    project = Project(source, across_meanings=True)
    project.apply(Decision("form", "venison", ("English",), "dɪə"))
    project.apply(Decision("loan", "venison", ("English",)))
    assert [n for n, x in enumerate(project.analysis.words) if x.spelling == "dɪə"] == sorted(
        project.analysis.loans
    )
    assert sorted(project.analysis.loans) == [DEER - 1, len(ROWS)]


def test_a_rejected_candidate_is_not_offered_for_another_sense(tmp_path):
    rows = [x | {"ENTRY": x["ID"]} for x in ROWS]
    rows += [x | {"ID": str(1000 + int(x["ID"])), "GLOSS": f"{x['GLOSS']} too"} for x in rows]
    source = table(tmp_path / "senses.tsv", rows, ("ID", "DOCULECT", "GLOSS", "IPA", "ENTRY"))
    project = Project(source, across_meanings=True)
    word, other = next(x[:2] for n in range(1, len(ROWS)) for x in project.candidates(n))
    one, two = (f"{x.language} {x.spelling} ‘{x.concept.replace(';', ',')}’" for x in (word, other))
    project.apply(Decision("apart", word.concept, (one,), two))
    assert other.segments not in [x.candidate.segments for x in project.candidates(word.id + 1000)]
