"""The search for cognates across meanings: its parts against brute force, and what it finds."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import squareform

from benchmarks.dictionaries import accuracy
from benchmarks.simulation import write_dictionaries
from lingpy_em import Decision, InputError, Project, cognate_detect, read
from lingpy_em.align.pair_hmm import align
from lingpy_em.detect.across import graph
from lingpy_em.detect.across.candidates import best_matches, shelve
from lingpy_em.detect.across.glosses import INPUTS, Glosses, dots, shared_meaning
from lingpy_em.detect.across.neighbourhoods import merged, neighbourhoods
from lingpy_em.detect.across.search import prepare
from lingpy_em.detect.clustering import agglomerate
from lingpy_em.detect.corpus import LOAN, Corpus
from lingpy_em.detect.default.em import balance, lay_out
from lingpy_em.detect.known_sounds import KnownSounds
from lingpy_em.support.workers import Workers
from testbed.data import lexicon_of
from testbed.dictionaries import among_first, pair_scores, shared_words
from tests.helpers import EXAMPLE, ROOT, family, rows_of, run, shuffled_text

DICTIONARIES = ROOT / "examples" / "dictionaries.tsv"


@pytest.fixture(scope="module")
def germanic():
    return cognate_detect(DICTIONARIES, across_meanings=True)


def random_links(size, seed):
    rng = np.random.default_rng(seed)
    half = np.triu(rng.random((size, size)) * (rng.random((size, size)) < 0.25), 1)
    return (half + half.T).astype(np.float32)


def partition(labels):
    return {frozenset(np.flatnonzero(labels == x).tolist()) for x in labels}


def test_cognates_of_other_meanings_share_a_set(germanic):
    sets = {word.spelling: germanic.sets[word.id] for word in germanic.lexicon.words}
    assert sets["diːr"] == sets["tiːr"] != sets["ænɪməl"]  # deer, Tier, animal
    assert sets["haʊs"] == sets["hœys"] != sets["maʊs"]  # the last is a "house mouse"
    assert all(0 < x < 1 for x in germanic.confidence.values())
    usual = germanic.correspondences("English", "German")
    assert ("t", "ts") in [x[:2] for x in usual if x.expected_count > 1]
    turned = germanic.correspondences("German", "English")
    assert {x[:3] for x in usual} == {(x.sound_b, x.sound_a, x.expected_count) for x in turned}


def test_decisions_between_distant_sets_bear_on_confidences_and_candidates():
    project = Project(DICTIONARIES, across_meanings=True)
    words = {(x.language, x.concept): x for x in project.lexicon.words}
    house, black = words["German", "house"], words["English", "black"]
    row = project.lexicon.words.index(house)
    before = project.analysis.memberships[row][0].confidence
    project.apply(Decision("cognate", "house", ("German", f"English {black.spelling} ‘black’")))
    assert project.analysis.memberships[row][0].confidence < before - 0.15
    project.undo()
    word, other = next((x, y.candidate) for x in words.values() for y in project.candidates(x.id))
    names = (f"{x.language} {x.spelling} ‘{x.concept.replace(';', ',')}’" for x in (word, other))
    project.apply(Decision("apart", word.concept, (next(names),), next(names)))
    assert other not in [x.candidate for x in project.candidates(word.id)]


def test_em_learns_nothing_from_marked_loans(save):
    rows = [x | {"LOAN": "x" * (x["GLOSS"] == "black")} for x in rows_of(DICTIONARIES)]
    links = cognate_detect(save(rows), across_meanings=True, known=True).fitted.links
    judged = np.hstack([x.judged for x in links._dictionaries.languages.languages])
    assert (judged == LOAN).sum() == sum(bool(x["LOAN"]) for x in rows) > 0


def test_a_simulated_family_is_found(tmp_path):
    write_dictionaries(tmp_path / "words.tsv", 4, 300)
    *_, f, in_five, _ = accuracy(read(tmp_path / "words.tsv"))
    assert f > 0.85 and in_five > 0.95


def test_unrelated_dictionaries_share_hardly_a_set():
    """They have the same sounds, the same shapes of words, and glosses with common words."""
    words = [
        (word._replace(language=f"L{seed}", concept=f"{word.concept}, x{seed}"), "0")
        for seed in (1, 2)
        for word in family(400, syllables=2, seed=seed).words[::4]
    ]
    result = cognate_detect(lexicon_of("unrelated", words), across_meanings=True)
    assert shared_words(list(result.sets.values()), [x.language for x, _ in words]) < 0.03


def test_a_wordlist_keeps_the_probabilities_within_its_concepts():
    within, across = (cognate_detect(EXAMPLE, across_meanings=x) for x in (False, True))
    for a, b, probability in list(within.pairs())[::7]:
        assert across.probability(a.id, b.id) == pytest.approx(probability, abs=0.001)
    assert across.settings == within.settings | {"across_meanings": True}


def test_the_order_of_rows_and_the_cores_change_nothing(germanic, tmp_path):
    source, output = tmp_path / "shuffled.tsv", tmp_path / "sets.tsv"
    source.write_text(shuffled_text(DICTIONARIES.read_text("utf-8")), "utf-8")
    done = run("cldfbench", "em.detect", source, "--across-meanings", "--jobs", 1, "-o", output)
    assert done.returncode == 0, done.stderr
    assert {int(x["ID"]): (int(x["EMID"]), x["EM_CONFIDENCE"]) for x in rows_of(output)} == {
        key: (set_id, f"{germanic.confidence[key]:.2f}") for key, set_id in germanic.sets.items()
    }


def test_dictionaries_stop_without_the_option_unless_they_have_sets():
    with pytest.raises(InputError, match="add --across-meanings"):
        cognate_detect(DICTIONARIES)
    assert Project(DICTIONARIES).weighed


@pytest.mark.parametrize("options", [{"partial": True}, {"model": "paper"}], ids=str)
def test_what_cannot_go_across_meanings_is_refused(options):
    with pytest.raises(InputError, match="leave out --"):
        cognate_detect(EXAMPLE, across_meanings=True, **options)


@pytest.mark.parametrize(
    "rows",
    [
        [("A", "dog", "a"), ("B", "hound", "a")],
        [("A", "?", "k a"), ("A", "…", "k a"), ("B", "(", "k a"), ("C", "狗", "m")],
        [("A", "long", "t a " * 50), ("B", "very long", "t a " * 50), ("B", "short", "t a")],
    ],
    ids=["two words", "no words in the glosses", "the longest words"],
)
def test_odd_lists_get_sets_and_confidences(rows, save):
    table = [dict(zip(("DOCULECT", "CONCEPT", "TOKENS"), row, strict=True)) for row in rows]
    result = cognate_detect(save(table), across_meanings=True)
    assert all(result.sets.values()) and all(0 <= x <= 1 for x in result.confidence.values())


def test_the_shelves_give_the_best_words_of_all():
    corpus = Corpus(family(70).words)
    languages = prepare(corpus, KnownSounds(corpus, []), 0, Workers(1)).languages
    a, b, similarity = languages.pair(0, 1)
    table, rng = np.minimum(balance(similarity, a, b), 60), np.random.default_rng(0)
    pairs = np.indices((70, 70)).reshape(2, -1)
    cells = lay_out(a.words, b.words, a.roles, b.roles, pairs)
    scores = align(a.roles, b.roles, cells.spans, table[cells.x, cells.y])[0].reshape(70, 70)
    bonus, handicaps = 4 * random_links(70, 0), rng.uniform(0.5, 2, 70).astype(np.float32)
    scores += bonus + np.log(handicaps)
    shelves = shelve(b, np.ones(len(b.roles), bool))
    best = best_matches(a, shelves, table, csr_array(bonus), handicaps, 99, 3)
    assert np.take_along_axis(scores, best, 1) == pytest.approx(-np.sort(-scores)[:, :3], abs=1e-3)
    # The most promising of the five shelves has the best word far more often than by chance.
    best = best_matches(a, shelves, table, csr_array(0 * bonus), 0 * handicaps + 1, 1, 1)[:, 0]
    plain = scores - bonus - np.log(handicaps)
    is_clear = plain.max(1) > np.median(plain.max(1))
    assert (best == plain.argmax(1))[is_clear].mean() > 0.4


@pytest.mark.parametrize("seed", range(5))
def test_sparse_merging_is_average_linkage(seed):
    links = random_links(40, seed)
    ours = merged(csr_array(links), np.arange(40), 0.2, 40)
    assert partition(ours) == partition(agglomerate(squareform(links), 40, 0.2, 1))
    assert np.bincount(merged(csr_array(links), np.arange(40), 0.01, 6)).max() <= 6


def test_a_settled_set_is_in_one_neighbourhood():
    places = neighbourhoods(csr_array((5, 5), dtype=np.float32), np.array([0, 7, 0, 7, 2]), 0.4, 2)
    assert partition(places) == set(map(frozenset, [{0}, {1, 3}, {2}, {4}]))


def test_paths_and_products_against_brute_force():
    links, languages = random_links(90, 1), np.repeat([0, 1, 2], 30)
    entries = graph.Entries(languages, Glosses([["x"] * 90]), np.zeros(3))
    pairs, inputs = graph.LinkGraph.of(csr_array(links), entries).inputs(range(90))
    steps = links * (links >= 0.03)
    paths = steps[:, None] * steps  # [i, j, by way of]
    is_pair = np.triu((links > 0) | (paths.max(2) >= 0.1), 1)
    assert sorted(map(tuple, pairs.T)) == sorted(map(tuple, np.argwhere(is_pair)))
    i, j = pairs
    is_third = (languages != languages[i, None]) & (languages != languages[j, None])
    there = [
        (steps[x] * (languages == languages[y, None])).sum(1) - steps[x, y]
        for x, y in (pairs, pairs[::-1])
    ]
    expected = {
        "third_language_paths": np.sqrt((paths[i, j] * is_third).sum(1)),
        "own_language_best_path": np.sqrt((paths[i, j] * ~is_third).max(1)),
        "links_there_higher": np.log1p(np.max(there, 0)),
    }
    for name, values in expected.items():
        assert inputs[:, graph.INPUTS.index(name)] == pytest.approx(values, abs=1e-4)
    products = dots(csr_array(links), csr_array(steps), i, j)
    assert products == pytest.approx((links @ steps.T)[i, j], abs=1e-4)


def test_what_links_two_glosses():
    assert shared_meaning("he cuts it", "to cut (wood)") == "both glosses have ‘cuts’"
    assert shared_meaning("perro", "dog", ("es", "en")) == "both can mean ‘dog’"
    assert shared_meaning("rice", "barley") == "both can have to do with ‘grain’"
    assert shared_meaning("deer", "animal").startswith("both can have to do with ‘deer’")
    assert shared_meaning("millipede", "spirit") == "no known link between the meanings"
    assert shared_meaning("get up", "dry up") == "no known link between the meanings"
    assert shared_meaning("to wait", "to the rope") == "no known link between the meanings"
    glosses = Glosses([["el perro", "la casa", "comer"], ["house", "dog", "to eat"]])
    inputs = glosses.inputs(*np.mgrid[:3, 3:6].reshape(2, -1))
    assert inputs[:, INPUTS.index("same_concepts")].reshape(3, 3).argmax(1).tolist() == [1, 0, 2]


@pytest.mark.parametrize("glosses", [("काला", "केला"), ("மீன்", "மான்"), ("makanan", "makan")])
def test_glosses_in_other_languages_are_compared_by_whole_words(glosses):
    dictionaries = [[*glosses, "ikan besar", "air"], [glosses[0], "rumah", "tangan"]]
    inputs = Glosses(dictionaries).inputs(np.array([0, 1]), np.array([4, 4]))
    assert inputs[:, INPUTS.index("same_words")] == pytest.approx([1, 0])


def test_the_scores_count_only_pairs_of_different_languages():
    assert pair_scores("aaab", "xxyy", "LLMN") == (0, 0, 0)
    assert pair_scores("aaaa", "xxxy", "LLMM") == pytest.approx((0.5, 1, 2 / 3))
    links = np.zeros((8, 8))
    links[0, 1:] = links[1:, 0] = [0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3]
    languages = np.array([0] + [1] * 7)
    assert among_first(csr_array(links), np.array([5, *range(1, 8)]), languages) == 1
    assert among_first(csr_array(links), np.array([6, *range(1, 8)]), languages) == 0.5
