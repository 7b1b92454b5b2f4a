"""JupyterLab as `kmem lab` starts it. These settings last for one run, and change no file."""

import os
from pathlib import Path
from typing import Any

from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection
from jupyterlab.labapp import LabApp

from .course import FIRST_PAGE

NEWS = "@jupyterlab/apputils-extension:announcements"  # the pop-up, and the check for updates


class PromptConnection(ZMQChannelsWebsocketConnection):
    """A slider waits for the kernel's small "idle" message, which TCP would hold for 40 ms."""

    def connect(self) -> Any:
        self.websocket_handler.set_nodelay(True)
        return super().connect()


def quietened(handler: object, page: dict[str, Any]) -> dict[str, Any]:
    """No news, and only a cell shows as "busy": or each move of a drag redraws the whole window.

    The page alone is told, so the server still counts a drag as use of the kernel.
    """
    more = {"disabledExtensions": NEWS, "untracked_message_types": "comm_msg"}
    return page | {option: [*page.get(option, []), item] for option, item in more.items()}


def serve(folder: Path, port: int, browser: bool) -> None:
    options = [
        "--ip=127.0.0.1",
        f"--port={port}",
        f"--ServerApp.root_dir={folder}",
        f"--ServerApp.kernel_websocket_connection_class={__name__}.PromptConnection",
        f"--LabApp.default_url=/lab/tree/{FIRST_PAGE}",
        "--LabApp.extension_manager=readonly",  # the default one asks PyPI for newer versions
    ]
    if not browser:
        options.append("--no-browser")
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # as in most containers
        options.append("--allow-root")
    server = LabApp.initialize_server(options)
    server.web_app.settings["page_config_hook"] = quietened
    server.start()
