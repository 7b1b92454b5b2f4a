"""A Jupyter Server extension, enabled on installation, that scenes need in two ways.

A widget dies with its kernel, and a saved one reopens as "model not found", so a save keeps only
a scene's still. And a drag needs the quicker link to the kernel that is in connection.py.
"""

from typing import Any

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def drop_live_views(notebook: dict[str, Any]) -> None:
    """Remove the widget from every scene's output. Other outputs are left as they are."""
    for cell in notebook.get("cells", []):
        for output in cell.get("outputs", []):
            if "kmem" in output.get("metadata", {}):
                output["data"].pop(WIDGET_VIEW, None)


def before_saving(model: dict[str, Any], **_: Any) -> None:
    if model.get("type") == "notebook" and model.get("content"):
        drop_live_views(model["content"])


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    from .connection import PromptConnection

    server.contents_manager.register_pre_save_hook(before_saving)
    settings, key = server.web_app.settings, "kernel_websocket_connection_class"
    if settings[key] is PromptConnection.__base__:  # a gateway, say, has a link of its own
        settings[key] = PromptConnection
