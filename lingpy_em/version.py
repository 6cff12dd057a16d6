"""The name and version that outputs are marked with."""

from importlib.metadata import version

PROGRAM = "lingpy-em"
VERSION = version(PROGRAM)
