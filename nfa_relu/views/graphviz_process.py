"""Graphviz in a process of its own: pygraphviz holds the GIL, and a layout can run for minutes.

Only pass DOT that this package wrote. Uploaded DOT can name local files.
"""

import subprocess
import sys
import threading

from nfa_relu.errors import InputError

_PROGRAM = """
import sys, pygraphviz
graph = pygraphviz.AGraph(string=sys.stdin.buffer.read().decode())
sys.stdout.buffer.write(graph.draw(prog=sys.argv[1], format=sys.argv[2], args=sys.argv[3]))
"""
_running = threading.BoundedSemaphore(4)


class GraphvizError(InputError):
    pass


def run_graphviz(dot: str, engine: str, output: str, options: str = "", seconds: float = 5) -> bytes:
    command = [sys.executable, "-P", "-c", _PROGRAM, engine, output, options]
    try:
        with _running:
            done = subprocess.run(
                command, input=dot.encode(), capture_output=True, timeout=seconds, check=True
            )
    except subprocess.TimeoutExpired:
        raise GraphvizError(f"Graphviz did not finish this diagram within {seconds:g} s.") from None
    except subprocess.CalledProcessError:
        raise GraphvizError("Graphviz stopped without drawing this diagram.") from None
    return done.stdout
