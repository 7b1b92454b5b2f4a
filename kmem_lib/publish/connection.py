"""The server's link from a kernel to the browser, tuned so that a slider can be dragged.

A kernel says "busy" and "idle" round every widget message. At each word JupyterLab fetches another
tab icon and repaints its status bar, which costs more than the picture does. So a widget's "busy"
is passed on only if it lasts long enough to be news. Every other message goes through at once,
including its "idle", which a slider waits for before it sends its next value.
"""

from asyncio import TimerHandle, get_running_loop
from typing import Any

from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection

NEWS = 0.2  # seconds


class PromptConnection(ZMQChannelsWebsocketConnection):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.held: dict[str, TimerHandle] = {}  # by the id of the widget's message

    def connect(self) -> Any:
        self.websocket_handler.set_nodelay(True)  # or TCP holds a small "idle" for 40 ms
        return super().connect()

    def disconnect(self) -> Any:
        for timer in self.held.values():
            timer.cancel()
        return super().disconnect()  # type: ignore[no-untyped-call]

    def handle_outgoing_message(self, stream: str, outgoing_msg: list[Any]) -> None:
        forward, read = super().handle_outgoing_message, self.session.unpack
        _, (_, header, parent, _, content, *_) = self.session.feed_identities(outgoing_msg)
        if read(header)["msg_type"] == "status" and read(parent).get("msg_type") == "comm_msg":
            request = read(parent)["msg_id"]
            if timer := self.held.pop(request, None):
                timer.cancel()
            if read(content)["execution_state"] == "busy":
                self.held[request] = get_running_loop().call_later(
                    NEWS, forward, stream, outgoing_msg
                )
                return
        forward(stream, outgoing_msg)
