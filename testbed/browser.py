"""Driving a report in a browser, and reading its packed parts."""

import base64
import json
import re
import zlib
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from playwright.sync_api import Page

#: The page has shown the view of its address.
_READY = """() => document.querySelector("main").ariaBusy === "false"
  && document.getElementById("address").textContent === addressOf(...here())"""


def ready(page: Page) -> Page:
    page.wait_for_function(_READY)
    return page


def visit(page: Page, report: Path, view: str = "overview", **values: Any) -> Page:
    page.goto(f"{report.as_uri()}#{view}?{urlencode(values)}")
    return ready(page)


def part_of(report: str, name: str) -> Any:
    (packed,) = re.findall(rf'id="part-{name}"[^>]*>([^<]*)<', report)
    return json.loads(zlib.decompress(base64.b64decode(packed)))
