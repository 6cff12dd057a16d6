"""A word's candidates outside its set, and the search for a predicted reflex."""

import pytest

from lingpy_em import Decision, InputError, Project, cognate_detect, export
from tests.helpers import EXAMPLE, ROOT, rows_of

DICTIONARIES = ROOT / "examples" / "dictionaries.tsv"
#: It leaves German "house" alone, so that the rest of its set must be its best candidate.
SPLIT = Decision("split", "house", ["German"])


def id_of(project, language, gloss):
    (word,) = (x for x in project.lexicon.words if (x.language, x.concept) == (language, gloss))
    return word.id


@pytest.fixture(scope="module")
def result():
    return cognate_detect(DICTIONARIES, across_meanings=True, one_family=True, decisions=[SPLIT])


def test_candidates_are_of_other_sets_and_have_the_counts_of_the_table(result):
    best = result.candidates(id_of(result, "German", "house"))[0]
    assert best.meaning == "both glosses have ‘house’"
    assert best.correspondences[0][:2] == ("h", "h") and best.correspondences[0].count > 1
    for word in result.lexicon.words:
        found = result.candidates(word.id)
        sets = [result.sets[x.id] for x in (word, *(one.candidate for one in found))]
        assert len(set(sets)) == len(sets) <= 6
        assert [x.probability for x in found] == sorted(x.probability for x in found)[::-1]
        for one in found:
            assert one.probability == result.probability(word.id, one.candidate.id)
            assert tuple(x for x in one.alignment[1] if x != "-") == one.candidate.segments
            for x in one.correspondences:
                table = result.counted_correspondences(word.language, one.candidate.language)
                assert x.count == sum(y.count for y in table if y[:2] == x[:2])


def test_the_table_has_the_same_candidates(result, tmp_path):
    result.project.write(output := tmp_path / "cognates.tsv")
    export(output, "candidates", sets="detected", output=tmp_path / "candidates.tsv")
    rows = [x for x in rows_of(tmp_path / "candidates.tsv") if x["GLOSS"] == "house"]
    assert "house" in rows[0]["CANDIDATE_GLOSS"] and float(rows[0]["PROBABILITY"]) > 0.3
    assert rows[0]["CORRESPONDENCES"].startswith("h : h (")
    assert rows[0]["MEANING"] == "both glosses have ‘house’"


def test_in_a_wordlist_they_have_the_concept_and_follow_a_decision():
    project = Project(EXAMPLE, sets="detected")
    german = id_of(project, "German", "hand")
    project.apply(Decision("split", "hand", ["German"]))
    assert project.candidates(german)[0].candidate.language in ("Dutch", "English")
    assert {x.candidate.concept for x in project.candidates(german)} == {"hand"}
    project.undo()
    assert all(x.probability < 0.5 for x in project.candidates(german))
    with pytest.raises(InputError, match="no word has the id 'x'"):
        project.candidates("x")
    with pytest.raises(InputError, match="whole words"):
        Project(EXAMPLE, partial=True).candidates(german)


def test_a_lone_word_predicts_by_correspondences(result):
    search = result.project.search_reflex(id_of(result, "German", "house"), "English")
    assert not search.protoform and search.predicted[0] == "h"
    assert search.matches[0].reasons.candidate.concept == "house, dwelling"
    assert [x.match for x in search.matches] == sorted(x.match for x in search.matches)[::-1]


def test_a_set_predicts_by_the_laws_and_finds_another_concept():
    project = Project(EXAMPLE, sets="detected")
    english = id_of(project, "English", "hand")
    project.apply(Decision("proto-form", "hand", ["English"], to="hund"))
    project.apply(Decision("laws", "", ["German"], to="u > ʊ / _ n; d > t / _ #"))
    search = project.search_reflex(english, "German")
    assert (search.protoform, "".join(search.predicted)) == ("*hund", "hʊnt")
    assert (search.matches[0].match, search.matches[0].reasons.candidate.concept) == (1, "dog")
    with pytest.raises(InputError, match="must not be of English"):
        project.search_reflex(english, "English")
