"""The server extension's effect on kernel connections."""

from types import SimpleNamespace
from unittest.mock import create_autospec

from jupyter_server.serverapp import ServerApp
from jupyter_server.services.kernels.websocket import KernelWebsocketHandler

from slr_widgets.labextension.server import _load_jupyter_server_extension


def test_configured_connection_class_connects_without_nagle_algorithm():
    class ConfiguredConnection:
        websocket_handler = create_autospec(KernelWebsocketHandler, instance=True)

        def connect(self):
            return "connected"

    server, settings = ServerApp(), {"kernel_websocket_connection_class": ConfiguredConnection}
    server.web_app = SimpleNamespace(settings=settings)
    _load_jupyter_server_extension(server)
    assert settings["kernel_websocket_connection_class"]().connect() == "connected"
    ConfiguredConnection.websocket_handler.set_nodelay.assert_called_once_with(True)
