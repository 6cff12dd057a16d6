"""Writing each word's best candidates outside its set, with the reasons."""

from lingpy_em.detect.cognate_candidates import CognateCandidate

HEADER = (
    "ID", "DOCULECT", "FORM", "GLOSS",
    "CANDIDATE_ID", "CANDIDATE_DOCULECT", "CANDIDATE_FORM", "CANDIDATE_GLOSS",
    "PROBABILITY", "CORRESPONDENCES", "MEANING",
)  # fmt: skip


def candidate_row(one: CognateCandidate) -> list[str]:
    return [
        *(cell for x in one[:2] for cell in (str(x.id), x.language, x.spelling, x.concept)),
        f"{one.probability:.2f}",
        "; ".join(f"{x.sound_a} : {x.sound_b} ({x.count})" for x in one.correspondences),
        one.meaning,
    ]
