"""The one format of shipped weights: named plain arrays in a `.npz` file, with a version."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from lingpy_em.network import Floats, Network

FORMAT_VERSION = 1

Arrays = Mapping[str, Floats]


def save_arrays(path: Path, arrays: Arrays) -> None:
    unfinished = path.with_suffix(".part.npz")
    np.savez(unfinished, allow_pickle=False, format_version=FORMAT_VERSION, **arrays)
    unfinished.replace(path)


def load_arrays(path: Path) -> Arrays:
    with np.load(path, allow_pickle=False) as arrays:
        if (found := arrays["format_version"]) != FORMAT_VERSION:
            raise ValueError(f"{path} has format {found}, but this version reads {FORMAT_VERSION}")
        return dict(arrays)


def network_arrays(name: str, network: Network) -> Arrays:
    layers = {f"{name}.layer{i}": layer for i, layer in enumerate(network.layers)}
    return {f"{name}.lowest": network.lowest, f"{name}.highest": network.highest, **layers}


def network_from(name: str, arrays: Arrays) -> Network:
    depth = sum(key.startswith(f"{name}.layer") for key in arrays)
    layers = tuple(arrays[f"{name}.layer{i}"] for i in range(depth))
    return Network(arrays[f"{name}.lowest"], arrays[f"{name}.highest"], layers)
