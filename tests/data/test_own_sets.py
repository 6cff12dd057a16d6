"""Beside the linguist's own sets, a number means one set, and the later of two edits holds."""

from dataclasses import replace

import lingpy
import pycldf
import pytest

import lingpy_em
from lingpy_em import InputError, cognate_detect, read, reconstruct, split
from lingpy_em.data.analysis import Origin
from lingpy_em.formats.dataset import write_analysis
from tests.editing import LANGUAGES, NUMBERINGS, WORDS, Project, memberships, opened, with_own_sets
from tests.helpers import EXAMPLE, rows_of

ENGLISH, GERMAN, SWEDISH, ITALIAN, FRENCH = ((language, "hand") for language in LANGUAGES)
FORMATS = ".tsv", ""


def ids(analysis):
    return {word: own[0].set_id for word, own in memberships(analysis).items() if own}


def together(path, one, other):
    """Give the answers of all that reads the file."""
    lexicon = read(path)
    analyses = [lexicon.ours(), lexicon.analysis()]
    analyses += [cognate_detect(lexicon, known=known).analysis for known in (False, True)]
    return {sets[one] == sets[other] for sets in map(ids, analyses)}


@pytest.mark.parametrize("partial", [False, True])
def test_a_set_has_the_number_of_the_linguists_set_or_one_above_all(save, partial):
    text = EXAMPLE.read_text("utf-8")
    text = text.replace("\tCOGID", "\tCOGIDS") if partial else text
    result = cognate_detect(save(text), partial=partial)
    own, ours = ids(result.lexicon.given.sets[partial]), ids(result.analysis)
    assert ours[ENGLISH] == own[ENGLISH] == 1
    shared = {ours[word] for word in ours if ours[word] == own[word]}
    assert min(set(ours.values()) - shared) > max(own.values())


def test_the_numbers_have_no_bearing_on_the_sets(save):
    plain = "\n".join(line.rpartition("\t")[0] for line in EXAMPLE.read_text("utf-8").splitlines())
    one, other = cognate_detect(EXAMPLE), cognate_detect(save(plain))
    pairs = set(zip(one.sets.values(), other.sets.values(), strict=True))
    assert len(pairs) == len(one.cognate_sets()) == len(other.cognate_sets())
    assert one.confidence == other.confidence


@pytest.mark.parametrize("numbering", ["per-concept", "text"])
def test_ids_that_lingpy_cannot_use_are_not_taken_over(save, numbering):
    sets = cognate_detect(save(with_own_sets(numbering))).cognate_sets()
    assert min(sets) == (5 if numbering == "per-concept" else 1)
    assert all(len({word.concept for word in words}) == 1 for words in sets.values())


def test_the_plugin_takes_the_numbers_over():
    wordlist = lingpy.Wordlist(str(EXAMPLE))
    wordlist.cluster(method="em")
    assert [wordlist[n, "emid"] for n in (1, 5)] == [wordlist[n, "cogid"] for n in (1, 5)]


@pytest.mark.parametrize("known", [False, True])
@pytest.mark.parametrize("columns", ["COGID", "EMID", "COGID EMID"])
@pytest.mark.parametrize("numbering", NUMBERINGS)
def test_the_number_shown_is_the_number_to_type(tmp_path, numbering, columns, known):
    project = Project(tmp_path, ".tsv", with_own_sets(numbering), known=known)
    row = project.sheet.row(*SWEDISH)
    row.update(dict.fromkeys(columns.split(), row["EM_NEXT_SET"]))
    typed = row["COGID"]
    assert "1 moved word (regrouped by you: 1;" in project.rerun().summary()
    for suffix in "", ".tsv":
        assert together(project.sheet.path, SWEDISH, ITALIAN) == {True}
        assert together(project.sheet.path, SWEDISH, GERMAN) == {False}
        project.rerun(suffix, known=not known)
    assert project.sheet.row(*SWEDISH)["COGID"] == typed


@pytest.mark.parametrize("column", ["COGID", "EMID"])
def test_a_word_can_join_a_set_that_only_the_detection_has(tmp_path, column):
    lumped = with_own_sets().replace("mano\t12", "mano\t11").replace("mɛ̃\t12", "mɛ̃\t11")
    project = Project(tmp_path, ".tsv", lumped)
    project.sheet.row(*SWEDISH)[column] = project.sheet.row(*ITALIAN)["EMID"]
    assert together(project.sheet.save(), SWEDISH, ITALIAN) == {True}
    assert together(project.sheet.path, SWEDISH, GERMAN) == {False}
    assert "though COGID still has the earlier one" in project.rerun().summary()


def test_an_edit_does_not_put_our_guesses_in_place_of_their_sets(tmp_path):
    project = Project(tmp_path, ".tsv", with_own_sets().replace("hænd\t11", "hænd\t19"))
    assert project.sheet.row(*ENGLISH)["EMID"] == "11"
    project.sheet.row(*FRENCH)["EMID"] = "new"
    project.rerun()
    assert together(project.sheet.path, ENGLISH, GERMAN) == {False}
    assert project.sheet.row(*ENGLISH)["EMID"] == "19"


def test_two_different_edits_of_one_word_are_refused(tmp_path):
    project = Project(tmp_path, ".tsv", with_own_sets())
    project.sheet.row(*SWEDISH).update(COGID="12", EMID="900")
    with pytest.raises(InputError, match=r"row 4: .* were changed in different ways"):
        project.rerun()


def test_a_correction_follows_when_they_renumber_their_sets(tmp_path):
    project = Project(tmp_path, ".tsv", with_own_sets().replace("mɛ̃\t12", "mɛ̃\t"))
    project.sheet.row(*FRENCH)["EMID"] = "11"
    project.rerun()
    for row in project.sheet.rows:
        row["COGID"] = {"11": "12", "12": "11"}.get(row["COGID"], row["COGID"])
    assert ids(project.rerun().analysis)[FRENCH] == 12
    assert together(project.sheet.path, FRENCH, GERMAN) == {True}


def test_to_renumber_the_whole_column_takes_back_no_correction(tmp_path):
    project = Project(tmp_path, ".tsv", with_own_sets())
    project.sheet.row(*SWEDISH)["EMID"] = "12"
    project.rerun()
    for row in project.sheet.rows:
        row["COGID"] += "0"
    project.sheet.row("English", "dog")["COGID"] = "420"
    sets = ids(project.rerun().analysis.judged())
    assert (sets[GERMAN], sets[SWEDISH], sets["English", "dog"]) == (110, 120, 420)
    assert {concept for _, concept in sets} == {"hand", "dog"}


def test_our_set_gives_up_a_number_that_they_use_in_another_concept(tmp_path):
    project = Project(tmp_path, ".tsv", with_own_sets().replace("mɛ̃\t12", "mɛ̃\t"), threshold=0.99)
    taken = project.sheet.row(*FRENCH)["EMID"]
    project.sheet.row("French", "dog")["COGID"] = taken
    sets = ids(project.rerun().analysis)
    assert sets["French", "dog"] == int(taken) != sets[FRENCH]


def cldf_with_text_ids(tmp_path):
    dataset = pycldf.Wordlist.in_dir(tmp_path / "experts")
    dataset.add_component("CognateTable")
    rows = [line.split("\t") for line in with_own_sets().splitlines()[1:]]
    forms = [
        {"ID": str(n), "Language_ID": language, "Parameter_ID": concept, "Form": form}
        for n, (language, concept, form, _) in enumerate(rows, 1)
    ]
    cognates = [
        {"ID": str(n), "Form_ID": str(n), "Cognateset_ID": f"{row[1]}-{row[3]}"}
        for n, row in enumerate(rows, 1)
    ]
    return dataset.write(FormTable=forms, CognateTable=cognates)


@pytest.mark.parametrize("known", [False, True])
def test_a_table_made_of_cldf_has_one_numbering(tmp_path, known):
    cognate_detect(cldf_with_text_ids(tmp_path), known=known, output=tmp_path / "out.tsv")
    rows = rows_of(tmp_path / "out.tsv")
    own = {row["COGID"] for row in rows}
    assert all(row["EMID"] == row["COGID"] if known else row["EMID"] not in own for row in rows)
    assert not read(tmp_path / "out.tsv").ours().judged()


def test_a_later_change_of_the_experts_table_wins(tmp_path):
    cognate_detect(cldf_with_text_ids(tmp_path), known=True, output=tmp_path / "1")
    cognates = tmp_path / "1" / "cognates.csv"
    cognates.write_bytes(cognates.read_bytes().replace(b",3,hand-11", b",3,hand-12"))
    cognate_detect(tmp_path / "1", output=tmp_path / "2")
    assert together(tmp_path / "2", SWEDISH, ITALIAN) == {True}
    experts = tmp_path / "2" / "expert_cognates.csv"
    experts.write_bytes(experts.read_bytes().replace(b",3,hand-11", b",3,hand-13"))
    assert together(tmp_path / "2", SWEDISH, ITALIAN) == {False}
    assert together(tmp_path / "2", SWEDISH, GERMAN) == {False}


def decided(project, suffix, changes, **fields):
    """Write the last result with these words' memberships changed, as an editor would."""
    analysis = project.result.final_analysis()
    analysis = analysis.revised(
        lambda row, m: m._replace(**changes.get(analysis.words[row][1:3], {}))
    )
    path = project.folder / f"decided{suffix}"
    write_analysis(project.result.lexicon, replace(analysis, **fields), path, not suffix, "")
    project.sheet = opened(path)


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("known", [False, True])
@pytest.mark.parametrize("numbering", NUMBERINGS)
def test_what_was_decided_in_memory_wins_in_every_later_round(tmp_path, numbering, known, suffix):
    header, *lines = with_own_sets(numbering).splitlines()
    lines[5] = "\t-".join(lines[5].rsplit("\t", 1))
    project = Project(tmp_path, ".tsv", "\n".join([header, *lines]), known=known)
    own, sets = project.result.lexicon.given.sets[False], ids(project.result.analysis)
    foot, fish, night = (("English", concept) for concept in ("foot", "fish", "night"))
    changes = {
        SWEDISH: {"set_id": sets[ITALIAN], "origin": Origin.CHANGED},
        ITALIAN: {"origin": Origin.CHECKED},
        GERMAN: {"origin": Origin.CHECKED},
        ("French", "dog"): {"origin": Origin.WITHHELD},
        foot: {"loan": False},
        fish: {"loan": True},
    }
    for word in project.result.cognate_sets()[sets[night]]:
        gaps = ("-",) * (4 - len(word.segments)) + word.segments
        changes[word[1:3]] = {"alignment": gaps, "alignment_origin": Origin.CHANGED}
    decided(project, suffix, changes, loans={})
    for options in {"known": True}, {"exclude_language": "Swedish"}, {"known": False}, {}:
        lexicon = read(project.sheet.path)
        assert lexicon.given.sets[False].labels() == own.labels()
        assert [lexicon.words[row][1:3] for row in lexicon.loans()] == [fish]
        for analysis in lexicon.ours(), lexicon.analysis():
            now = memberships(analysis)
            assert now[SWEDISH][0].set_id == now[ITALIAN][0].set_id != now[GERMAN][0].set_id
            assert now["French", "dog"][0].origin == Origin.WITHHELD
            assert (now[foot][0].loan, now[fish][0].loan) == (False, True)
            assert now["Swedish", "night"][0].given_alignment == ("-", "n", "a", "tː")
        project.rerun(".tsv" if "known" in options else "", **options)


def test_a_later_change_of_their_column_wins(tmp_path):
    project = Project(
        tmp_path, ".tsv", with_own_sets().replace("hænd\t11", "hænd\t-11"), known=True
    )
    project.sheet.row(*SWEDISH)["EMID"] = "12"
    project.sheet.row(*FRENCH)["EMID"] = "0"
    project.sheet.row(*ENGLISH)["EMID"] = "11"
    assert not project.rerun().lexicon.loans()
    for word, typed in (SWEDISH, "19"), (FRENCH, "11"), (ENGLISH, "-12"):
        project.sheet.row(*word)["COGID"] = typed
    lexicon = read(project.sheet.save())
    for analysis in lexicon.ours(), lexicon.judgements():
        labels = [own[0].label for own in analysis.memberships[:5]]
        assert labels == ["-12", "11", "19", "12", "11"]


def test_a_later_change_of_their_alignments_wins(tmp_path):
    words = with_own_sets().replace("COGID", "COGID\tALIGNMENT")
    words = words.replace("mano\t12", "mano\t12\tm a n o").replace("mɛ̃\t12", "mɛ̃\t12\tm ɛ̃ - -")
    project = Project(tmp_path, ".tsv", words, known=True)
    for column, cells in ("EM_ALIGNMENT", "m - ɛ̃ -"), ("ALIGNMENT", "m - - ɛ̃"):
        project.sheet.row(*FRENCH)[column] = cells
        for _ in range(2):
            project.rerun()
            assert project.sheet.row(*FRENCH)["EM_ALIGNMENT"] == cells


def test_proto_forms_can_cite_the_ids_of_a_list_without_sets(save):
    lines = [line.rpartition("\t")[0] for line in EXAMPLE.read_text("utf-8").splitlines()[2:]]
    draft = reconstruct(save("\n".join(lines)))
    germanic = ids(cognate_detect(save("\n".join(lines))).analysis)
    typed = {germanic[ENGLISH]: "*manus", germanic["Italian", "two"]: "*kʷirk"}
    lines[0] += "\tCOGID"
    for n, ((set_id, form), concept) in enumerate(zip(typed.items(), ["hand", "two"], strict=True)):
        lines.append(f"{900 + n}\tProto\t{concept}\t{form}\t{set_id}")
    answered = reconstruct(save("\n".join(lines)), proto="Proto")
    assert {int(x.set_id): x.text for x in answered.protoforms if x.given} == typed
    before, after = ({x.set_id: x.concepts for x in y.protoforms} for y in (draft, answered))
    assert after == before


def test_ids_of_one_language_that_cite_nothing_still_gather_their_sets(save):
    header, *lines = WORDS.splitlines()
    own = [f"{line}\t{900 + n}" if "German" in line else line for n, line in enumerate(lines)]
    rows = split(save("\n".join([f"{header}\tCOGID", *own])), 0.5).cognates.rows
    assert {row.id: row.forms for row in rows}["901"]["Swedish"] == tuple("hand")


def test_a_decided_set_gets_none_of_their_numbers(save):
    project = lingpy_em.Project(save(with_own_sets().replace("hænd\t11", "hænd\t900")), sets="anew")
    project.apply(lingpy_em.Decision("split", "hand", ["German"]))
    assert ids(project.analysis)[GERMAN] > 900


@pytest.mark.parametrize("numbering", NUMBERINGS)
def test_a_decision_on_a_part_of_their_set_does_not_split_that_set(save, tmp_path, numbering):
    project = lingpy_em.Project(save(with_own_sets(numbering)), sets="anew")
    english, german, italian = ((language, "dog") for language in ("English", "German", "Italian"))
    assert ids(project.analysis)[german] != ids(project.analysis)[italian]
    project.apply(lingpy_em.Decision("move", "dog", ["English"], "German"))
    project.write(tmp_path / "out.tsv")
    sets = ids(read(tmp_path / "out.tsv").analysis())
    assert sets[english] == sets[german] == sets[italian]
