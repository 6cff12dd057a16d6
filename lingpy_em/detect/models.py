"""The detectors by name."""

from lingpy_em.detect.default.model import DefaultDetector
from lingpy_em.detect.model import Detector
from lingpy_em.detect.paper import PaperDetector

DETECTORS: dict[str, type[Detector]] = {"default": DefaultDetector, "paper": PaperDetector}
