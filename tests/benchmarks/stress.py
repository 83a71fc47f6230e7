"""A whole class on one server."""

import json
from concurrent.futures import ThreadPoolExecutor
from time import perf_counter

import nbformat
import websocket
from jupyter_client.session import Session

from .course import COURSE
from .memory import RESIDENT_MEGABYTES
from .rig import start_rig
from .row import Row

LEARNER_COUNT = 30


def generate_rows():
    with start_rig() as rig:
        lesson = COURSE / "10_is_the_slope_real.ipynb"
        cells = [cell.source for cell in nbformat.read(lesson, 4).cells if cell.cell_type == "code"]
        start = perf_counter()
        with ThreadPoolExecutor(LEARNER_COUNT) as pool:
            sizes = list(
                pool.map(lambda _: _run_in_new_kernel(rig.server, cells), range(LEARNER_COUNT))
            )
        yield Row(
            f"{LEARNER_COUNT} kernels start and run lesson 10 at once", perf_counter() - start
        )
        yield Row("The largest of those kernels", max(sizes), unit="MB")


def _run_in_new_kernel(server, cells):
    """Run the cells in a new kernel, through the server, and return its resident memory."""
    kernel = server.call_api("kernels", "POST", {})["id"]
    address = server.get_url(f"api/kernels/{kernel}/channels").replace("http", "ws", 1)
    socket, session = websocket.create_connection(address, timeout=600), Session()
    for code in cells:
        content = {"code": code, "silent": False, "user_expressions": {"size": RESIDENT_MEGABYTES}}
        request = {**session.msg("execute_request", content), "channel": "shell"}
        socket.send(json.dumps(request, default=str))
        # A message with binary buffers comes as bytes, and is never the reply.
        texts = (json.loads(it) for it in iter(socket.recv, None) if isinstance(it, str))
        reply = next(it for it in texts if it["header"]["msg_type"] == "execute_reply")["content"]
        assert reply["status"] == "ok", reply
    socket.close()
    return float(reply["user_expressions"]["size"]["data"]["text/plain"])
