import gc
import os
import shutil

import pytest
from hypothesis import settings

from lingpy_em.detect.models import DETECTORS
from testbed.data import DATA, MISSING

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

#: These start first, so that no long file is left for the end. The first two compile the kernels
#: of the predictor and of the detector side by side, and all later files find them on disk.
FIRST_FILES = (
    "test_reflex_models.py",
    "test_corrections.py",
    "test_predictor_parts.py",
    "test_commands.py",
    "test_neural_parts.py",
    "test_report.py",
    "test_main_path.py",
    "test_cluster.py",
    "test_report_use.py",
    "test_cldf.py",
)


def pytest_configure():
    """Spare the workers, and the commands that they start, work that tests nothing."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each command compiles the package anew
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the workers keep all cores busy already
    gc.set_threshold(100_000)


def pytest_collection_modifyitems(items):
    places = {name: n for n, name in enumerate(FIRST_FILES)}
    items.sort(key=lambda item: places.get(item.path.name, len(places)))


@pytest.fixture
def data():
    if not DATA.is_dir():
        pytest.skip(MISSING)
    return DATA


@pytest.fixture(scope="module")
def browser():
    """It is Chromium, unless LINGPY_EM_FIREFOX names the program of Firefox."""
    firefox = os.environ.get("LINGPY_EM_FIREFOX")
    if not (program := firefox or shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        if firefox:
            yield playwright.firefox.launch(channel="moz-firefox", executable_path=program)
        else:
            yield playwright.chromium.launch(
                executable_path=program, args=["--disable-background-networking"]
            )


@pytest.fixture
def tab(browser):
    """It must raise no error, and ask the network for nothing."""
    page, faults = browser.new_page(viewport={"width": 1280, "height": 800}), []
    page.on("pageerror", lambda error: faults.append(error))
    local = "file:", "blob:", "data:", "http://127.0.0.1:"
    page.on("request", lambda request: request.url.startswith(local) or faults.append(request.url))
    yield page
    page.close()
    assert not faults


@pytest.fixture(params=list(DETECTORS))
def model(request):
    return request.param


@pytest.fixture
def save(tmp_path):
    """Write a file of text, of rows with the same keys, or of bytes as they are."""

    def write(content, name="words.tsv"):
        if isinstance(content, list):
            lines = content[0], *(row.values() for row in content)
            content = "".join("\t".join(map(str, line)) + "\n" for line in lines)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write
