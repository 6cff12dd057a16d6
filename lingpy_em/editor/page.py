"""The editor's page: that of the report, without its data, and with some more views."""

from importlib.resources import files

from lingpy_em.report.page import TABS, render_page
from lingpy_em.support.limits import MAX_UPLOAD_MEGABYTES

_TABS = TABS | {
    "protoforms": "Proto-forms",
    "laws": "Laws",
    "decisions": "Decisions",
    "export": "Export",
}


def editor_page(name: str, stage: str) -> str:
    def joined(folder: str, ending: str) -> str:
        own = (x for x in files(__package__).joinpath(folder).iterdir() if x.name.endswith(ending))
        return "\n".join(x.read_text("utf-8") for x in sorted(own, key=lambda x: x.name))

    return render_page(
        joined("script", ".js") + "\nstartEditor();",
        joined(".", ".css"),
        name=name,
        stage=stage,
        limit=MAX_UPLOAD_MEGABYTES,
        tabs=_TABS if stage == "ready" else {},
    )
