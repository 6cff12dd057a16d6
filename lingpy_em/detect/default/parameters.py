"""What was fitted once, on other families, and ships with the package."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from lingpy_em.detect.default.similarity import Similarity
from lingpy_em.numeric.network import Network
from lingpy_em.numeric.shipped import load_arrays, network_arrays, network_from, save_arrays

SHIPPED = Path(__file__).with_name("parameters.npz")
_NETWORKS = ("roles", "pair_judge", "graph_judge")


class Parameters(NamedTuple):
    similarity: Similarity
    roles: Network
    pair_judge: Network
    graph_judge: Network

    def save(self, path: Path) -> None:
        arrays = self.similarity._asdict()
        for name in _NETWORKS:
            arrays.update(network_arrays(name, getattr(self, name)))
        save_arrays(path, arrays)


@cache
def load_parameters(path: Path = SHIPPED) -> Parameters:
    arrays = load_arrays(path)
    similarity = Similarity(*(arrays[name] for name in Similarity._fields))
    return Parameters(similarity, *(network_from(name, arrays) for name in _NETWORKS))
