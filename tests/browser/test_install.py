"""The package as a newcomer gets it: built, installed away from the checkout, and started."""

import http.client
import os
import socket
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.driver import running_app

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Options that run the installed command, and no code of the checkout."""
    folder = tmp_path_factory.mktemp("installed")
    pip = [sys.executable, "-m", "pip", "-q"]
    flags = ["--no-deps", "--no-build-isolation", "--no-index"]
    subprocess.run([*pip, "wheel", *flags, "-w", folder, ROOT], check=True)
    subprocess.run([*pip, "install", *flags, "--target", folder / "lib", *folder.glob("*.whl")], check=True)
    command = [sys.executable, folder / "lib" / "bin" / "nfa-relu"]
    return command, {"cwd": folder, "env": os.environ | {"PYTHONPATH": str(folder / "lib")}}


def test_the_command_runs_words(installed):
    command, options = installed
    done = subprocess.run([*command, "run", "tomita1", "11"], capture_output=True, text=True, **options)
    assert (done.returncode, "accepted" in done.stdout) == (0, True)


def test_a_busy_port_is_one_line(installed):
    command, options = installed
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        done = subprocess.run([*command, "--port", port], capture_output=True, text=True, **options)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert port in done.stderr


def handshake_status(address, host):
    headers = {
        "Host": f"{host}:{address.port}",
        "Connection": "Upgrade",
        "Upgrade": "websocket",
        "Sec-WebSocket-Version": "13",
        "Sec-WebSocket-Key": "A" * 22 + "==",
    }
    connection = http.client.HTTPConnection(address.netloc)
    connection.request("GET", "/_stcore/stream", headers=headers)
    return connection.getresponse().status


def test_the_app_opens_on_loopback_only_and_calls_nobody(installed, browser):
    command, options = installed
    with running_app(command=command, **options) as server, browser.new_page() as page:
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(f"{server.url}/automaton")
        expect(page.get_by_role("status")).to_have_text("Step 0 of 5 {q0}")
        assert [url for url in requests if not url.startswith((server.url, "blob:", "data:"))] == []
        connections = psutil.Process(server.process.pid).net_connections()
        assert {c.laddr.ip for c in connections if c.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
        address = urlsplit(server.url)
        assert (handshake_status(address, "localhost"), handshake_status(address, "other.example")) == (
            101,
            403,
        )
