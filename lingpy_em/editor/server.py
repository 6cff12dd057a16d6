"""The local server. Only the page that was opened from the secret address gets an answer."""

import json
import secrets
import shutil
from collections.abc import Awaitable, Callable
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from starlette.applications import Starlette
from starlette.background import BackgroundTask
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, RedirectResponse, Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from lingpy_em.editor.requests import ANSWERS, BadRequest, Query, export, page
from lingpy_em.editor.session import Session
from lingpy_em.report.page import to_json
from lingpy_em.support.errors import InputError
from lingpy_em.support.limits import MAX_REQUEST_MEGABYTES, MAX_UPLOAD_MEGABYTES

HOST = "127.0.0.1"
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Gate:
    """The server's application. It checks each request before any other code sees it."""

    def __init__(self, session: Session, port: int, stop: Callable[[], None]) -> None:
        self._session, self._stop, self._host = session, stop, f"{HOST}:{port}"
        self._secret = secrets.token_urlsafe(24)
        #: The browser is started with this. Other users can see a command line, so it works once.
        self._ticket: str | None = secrets.token_urlsafe(24)
        self.address, self.first_address = (
            f"http://{self._host}/{key}/" for key in (self._secret, self._ticket)
        )
        routes = [
            Route("/{key}/", self._endpoint(self._page)),
            Route("/{key}/export", self._endpoint(self._export), methods=["POST"]),
            Route("/{key}/quit", self._endpoint(self._quit), methods=["POST"]),
            Route("/{key}/{name:path}", self._endpoint(self._answer), methods=["GET", "POST"]),
        ]
        self._inner = Starlette(routes=routes)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await (self._refusal(scope) or self._inner)(scope, receive, send)

    def _refusal(self, scope: Scope) -> Response | None:
        headers, key = Headers(scope=scope), scope["path"].lstrip("/").partition("/")[0].encode()
        origin = headers.get("origin", "" if scope["method"] == "POST" else None)
        if headers.get("host") != self._host or origin not in (None, f"http://{self._host}"):
            return _text("This request does not come from the editor's own page.", 403)
        if self._ticket and secrets.compare_digest(key, self._ticket.encode()):
            self._ticket = None
            return RedirectResponse(self.address, 303, _HEADERS)
        if not secrets.compare_digest(key, self._secret.encode()):
            return _text("This address is not the editor's. Use the one in the terminal.", 403)
        return None

    def _endpoint(
        self, respond: Callable[[Request, bytes], Response]
    ) -> Callable[[Request], Awaitable[Response]]:
        async def endpoint(request: Request) -> Response:
            is_upload = request.url.path.endswith("/file")
            limit = MAX_UPLOAD_MEGABYTES if is_upload else MAX_REQUEST_MEGABYTES
            too_large = _text(f"this is too large; the limit is {limit} MB", 413)
            if int(request.headers.get("content-length", 0)) > limit * 10**6:
                return too_large
            body = bytearray()
            async for chunk in request.stream():
                body += chunk
                if len(body) > limit * 10**6:
                    return too_large
            try:
                return await run_in_threadpool(respond, request, bytes(body))
            except InputError as error:
                # A scratch folder means nothing to the user.
                text = str(error).replace(str(self._session.scratch), "")
                return _text(text, 400 if isinstance(error, BadRequest) else 409)

        return endpoint

    def _page(self, request: Request, body: bytes) -> Response:
        return HTMLResponse(page(self._session), headers=_HEADERS)

    def _answer(self, request: Request, body: bytes) -> Response:
        answer = ANSWERS.get((request.method, request.path_params["name"]))
        if answer is None:
            return _text("there is no such address", 404)
        found = answer(self._session, _query(request, body))
        return Response(to_json(found), media_type="application/json", headers=_HEADERS)

    def _export(self, request: Request, body: bytes) -> Response:
        folder = Path(mkdtemp(dir=self._session.scratch))
        try:
            file = export(self._session, _query(request, body), folder)
        except InputError:
            shutil.rmtree(folder)
            raise
        return FileResponse(
            file,
            headers=_HEADERS,
            media_type="application/octet-stream",
            background=BackgroundTask(shutil.rmtree, folder, ignore_errors=True),
        )

    def _quit(self, request: Request, body: bytes) -> Response:
        farewell = to_json(self._session.close())
        return Response(farewell, headers=_HEADERS, background=BackgroundTask(self._stop))


def _query(request: Request, body: bytes) -> Query:
    if not body or request.url.path.endswith("/file"):
        return Query(request.query_params, body)
    try:
        values: Any = json.loads(body)
        json.dumps(values, ensure_ascii=False).encode()  # half a surrogate pair is no text
    except (ValueError, RecursionError):
        values = None
    if not isinstance(values, dict):
        raise BadRequest("the request cannot be read")
    return Query({**values, **request.query_params}, b"")


def _text(text: str, status: int) -> Response:
    return Response(text, status, _HEADERS, "text/plain")
