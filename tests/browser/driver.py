"""Starting the app and a browser, for tests and benchmarks."""

import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from typing import NamedTuple

COMMAND = [sys.executable, "-m", "nfa_relu"]


class Server(NamedTuple):
    url: str
    process: subprocess.Popen


def find_chromium():
    names = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
    return next(filter(None, map(shutil.which, names)), None)


def launch(playwright):
    return playwright.chromium.launch(
        executable_path=find_chromium(), args=["--disable-gpu", "--disable-quic"]
    )


@contextmanager
def running_app(*options, host=None, command=COMMAND, **popen):
    options, host = (["--host", host, *options], host) if host else (options, "127.0.0.1")
    with socket.create_server((host, 0)) as probe:
        port = probe.getsockname()[1]
    arguments = [*command, "--port", str(port), "--no-browser", *options]
    with subprocess.Popen(arguments, stdout=subprocess.DEVNULL, **popen) as process:
        try:
            for _ in range(3000):
                assert process.poll() is None, "the app exited"
                with socket.socket() as client:
                    if client.connect_ex((host, port)) == 0:
                        break
                time.sleep(0.02)
            yield Server(f"http://{host}:{port}", process)
        finally:
            process.kill()


def go_to(page, title):
    """Change page by the navigation bar, which keeps the session."""
    page.get_by_test_id("stTopNavLink").filter(has_text=title).click()
