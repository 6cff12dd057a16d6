"""The one format of weights, shipped or saved: named plain arrays in `.npz`, with a version."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest
from pathlib import Path

import numpy as np

from lingpy_em.numeric.network import Network
from lingpy_em.support.files import staged

FORMAT_VERSION = 1

Arrays = Mapping[str, np.ndarray]


class FormatError(ValueError):
    """The file is of another release."""


def save_arrays(path: Path, arrays: Arrays) -> None:
    with staged(path) as new, new.open("wb") as file:
        np.savez(file, allow_pickle=False, format_version=FORMAT_VERSION, **arrays)


def load_arrays(path: Path) -> Arrays:
    with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
        if (version := arrays["format_version"]) != FORMAT_VERSION:
            raise FormatError(
                f"the file has format {version}, but this version reads {FORMAT_VERSION}"
            )
        return dict(arrays)


def prefixed(name: str, arrays: Arrays) -> dict[str, np.ndarray]:
    return {f"{name}.{key}": array for key, array in arrays.items()}


def under(name: str, arrays: Arrays) -> Arrays:
    """The arrays that were `prefixed` with this name."""
    start = f"{name}."
    return {key[len(start) :]: array for key, array in arrays.items() if key.startswith(start)}


def network_arrays(name: str, network: Network, inputs: Sequence[str]) -> Arrays:
    """:param inputs: Their names, in their order."""
    if not len(set(inputs)) == len(inputs) == len(network.lowest):
        raise ValueError(f"the network {name} needs a name of its own for each of its inputs")
    layers = {f"layer{i}": layer for i, layer in enumerate(network.layers)}
    bounds = {"lowest": network.lowest, "highest": network.highest}
    return prefixed(name, {"inputs": np.array(inputs), **bounds, **layers})


def network_from(name: str, arrays: Arrays, inputs: Sequence[str]) -> Network:
    """:param inputs: The names of those that the code will give it."""
    own = under(name, arrays)
    for fitted, given in zip_longest(own["inputs"].tolist(), inputs):
        if fitted != given:
            raise FormatError(
                f"the network {name} was fitted with the input {fitted!r} where the code gives "
                f"{given!r}; fit it anew"
            )
    layers = tuple(own[f"layer{i}"] for i in range(sum(key.startswith("layer") for key in own)))
    return Network(own["lowest"], own["highest"], layers)
