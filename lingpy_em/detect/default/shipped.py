"""What ships with the package. `python -m training.detector` fitted it to 19 experts' lists."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from lingpy_em.detect.default import evidence, graph, roles
from lingpy_em.detect.default.similarity import Similarity
from lingpy_em.numeric.network import Network
from lingpy_em.numeric.shipped import load_arrays, network_arrays, network_from, save_arrays

SHIPPED = Path(__file__).with_name("shipped.npz")
#: Each network, and the names of its inputs.
_NETWORKS = {"roles": roles.INPUTS, "pair_network": evidence.INPUTS, "graph_network": graph.INPUTS}


class Shipped(NamedTuple):
    similarity: Similarity
    roles: Network
    pair_network: Network
    graph_network: Network

    def save(self, path: Path) -> None:
        arrays = self.similarity._asdict()
        for name, inputs in _NETWORKS.items():
            arrays.update(network_arrays(name, getattr(self, name), inputs))
        save_arrays(path, arrays)


@cache
def load_shipped() -> Shipped:
    arrays = load_arrays(SHIPPED)
    similarity = Similarity(*(arrays[name] for name in Similarity._fields))
    return Shipped(similarity, *(network_from(name, arrays, x) for name, x in _NETWORKS.items()))
