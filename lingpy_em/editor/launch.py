"""Starting the editor, and stopping it."""

import socket
import sys
import webbrowser
from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Unpack

from lingpy_em.api.options import ForProject, takes_options
from lingpy_em.support.errors import InputError
from lingpy_em.support.files import PathName

#: In seconds. Python lets a thread wait this long for each turn, and a key needs many turns.
_TURN = 0.0005


@takes_options
def edit(
    source: PathName | Sequence[PathName] = (),
    output: PathName | None = None,
    *,
    model: str | None = None,
    partial: bool = False,
    browser: bool = True,
    port: int = 0,
    say: Callable[[str], object] = print,
    **options: Unpack[ForProject],
) -> None:
    """Open the editor in your web browser, and return when you stop it there or with Ctrl-C.

    Parameters
    ----------
    source : path or list of paths
        The words, or the folder of an earlier work. Without it, you drop a file on the page.
    output : path
        The folder for the work. By default, it stands beside the source, and its name ends in
        `-work`. If the folder has a work already, that one is opened.
    model : "default" or "paper"
        The detector.
    partial : bool
        Whether to work with sets of morphemes, and not of whole words.
    browser : bool
        Whether to start the browser. The address is printed in any case.
    port : int
        The port to listen on. By default, any free one is taken.
    say : function
        It gets each line that is to be printed.

    Returns
    -------
    None

    Examples
    --------
    >>> lingpy_em.edit("examples/european.tsv")  # doctest: +SKIP
    """
    import uvicorn  # here, since the other commands need no server

    from lingpy_em.editor.server import HOST, Gate
    from lingpy_em.editor.session import Session

    sources = [source] if isinstance(source, str | PathLike) else list(source)
    if not all(isinstance(x, str | PathLike) for x in sources):
        raise InputError("the editor opens files, so give it their paths")
    try:
        listener = socket.create_server((HOST, port))
    except (OSError, OverflowError) as error:
        raise InputError(f"cannot listen on port {port}: {error}; leave out --port") from None
    turn = sys.getswitchinterval()
    with listener, TemporaryDirectory(prefix="lingpy-em-", ignore_cleanup_errors=True) as scratch:
        given = {**options, "model": model, "partial": partial, "progress": None}
        session = Session(sources, output, given, Path(scratch))
        gate = Gate(
            session, listener.getsockname()[1], lambda: setattr(server, "should_exit", True)
        )
        settings = uvicorn.Config(
            gate, lifespan="off", ws="none", log_config=None, access_log=False,
            proxy_headers=False, timeout_graceful_shutdown=1,
        )  # fmt: skip
        server = uvicorn.Server(settings)
        # In a thread of its own, it leaves Ctrl-C to us. It also works in a notebook then.
        thread = Thread(target=server.run, args=[[listener]], daemon=True)
        try:
            sys.setswitchinterval(_TURN)
            thread.start()
            say(f"The editor is at {gate.address}")
            say("Leave this window open while you work. To stop, press Ctrl-C here.")
            if browser:
                Thread(target=webbrowser.open, args=[gate.first_address], daemon=True).start()
            while thread.is_alive():
                thread.join(0.2)  # on Windows, Ctrl-C does not end a wait
        except KeyboardInterrupt:
            server.should_exit = True
        finally:
            sys.setswitchinterval(turn)
            say(session.close())
