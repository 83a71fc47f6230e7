"""The Jupyter Server extension: serves `SlrWidgets.published_lessons`, and speeds up messages."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import Any

import traitlets
from jupyter_server.auth.decorator import authorized
from jupyter_server.base.handlers import APIHandler
from jupyter_server.serverapp import ServerApp
from jupyter_server.utils import url_path_join
from tornado import web
from traitlets.config import Configurable

from .published_lessons import read_published_lesson

_PUBLISHED_URL = "slr-widgets/published/"
_NEWS_PLUGIN = "@jupyterlab/apputils-extension:announcements"

type PageConfig = dict[str, Any]
type PageConfigHook = Callable[[web.RequestHandler, PageConfig], PageConfig]


class SlrWidgets(Configurable):
    """The server's settings for slr-widgets."""

    published_lessons = traitlets.Dict(
        key_trait=traitlets.Unicode(),
        value_trait=traitlets.Unicode(),
        help="""Lessons that execute when opened. Maps a directory, relative to the server's root,
        to the source of its lessons: "installed" for the course in the slr-widgets package, or
        the URL of the git repository from which the directory is cloned.""",
    ).tag(config=True)


class PublishedLessonHandler(APIHandler):
    """Responds with the published copy of a notebook, or with `null` if there is none."""

    auth_resource = "contents"

    def initialize(self, root_directory: Path, sources: dict[str, str]) -> None:
        self._root_directory, self._sources = root_directory, sources

    @web.authenticated
    @authorized
    async def get(self, path: str) -> None:
        content = await asyncio.to_thread(
            read_published_lesson, path, self._root_directory, self._sources
        )
        await self.finish(content or b"null")


def _extend_page_config_hook(previous_hook: PageConfigHook | None) -> PageConfigHook:
    def configure_page(handler: web.RequestHandler, page_config: PageConfig) -> PageConfig:
        if previous_hook is not None:  # JupyterHub installs one
            page_config = previous_hook(handler, page_config)
        return page_config | {
            "slrPublishedUrl": _PUBLISHED_URL,
            "disabledExtensions": [*page_config.get("disabledExtensions", []), _NEWS_PLUGIN],
            # The check runs Node.js, and dumps any failure to the terminal.
            "buildCheck": False,
        }

    return configure_page


def _disable_nagle_algorithm(settings: dict[str, Any]) -> None:
    """Send each kernel message at once, instead of when the previous one is acknowledged."""
    configured_class: Any = settings["kernel_websocket_connection_class"]

    class NoDelayConnection(configured_class):
        def connect(self) -> Any:
            self.websocket_handler.set_nodelay(True)
            return super().connect()

    settings["kernel_websocket_connection_class"] = NoDelayConnection


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: ServerApp) -> None:
    settings = server.web_app.settings
    _disable_nagle_algorithm(settings)
    sources = SlrWidgets(parent=server).published_lessons
    if not sources:
        return
    route = url_path_join(server.base_url, _PUBLISHED_URL, "(.+)")
    options = {"root_directory": Path(server.root_dir), "sources": sources}
    server.web_app.add_handlers(".*$", [(route, PublishedLessonHandler, options)])
    settings["page_config_hook"] = _extend_page_config_hook(settings.get("page_config_hook"))
