from lingpy_em.data.table import UniqueNames


def test_names_are_numbered_past_those_that_are_taken():
    names = UniqueNames(["Hand", "hand_3"])
    given = [names.add(name) for name in ("hand", "HAND", "foot", "hand_2", "foot")]
    assert given == ["hand_2", "HAND_4", "foot", "hand_2_2", "foot_2"]
