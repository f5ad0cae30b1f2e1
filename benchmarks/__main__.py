"""Run the benchmarks, and print each as a Markdown table."""

import argparse
import os
import pkgutil
import subprocess
import sys
from importlib import import_module

import benchmarks

PREFIX = "bench_"


def print_table(name: str) -> None:
    module = import_module(f"benchmarks.{PREFIX}{name}")
    print(f"\n### {name}\n\n| Work | Ours | Peers | Target | Met |\n| --- | --- | --- | --- | --- |")
    for *cells, met in module.rows():
        verdict = "" if met is None else "yes" if met else "**no**"
        print("| " + " | ".join([*cells, verdict]) + " |", flush=True)


def main() -> None:
    modules = [module.name for module in pkgutil.iter_modules(benchmarks.__path__)]
    known = [name.removeprefix(PREFIX) for name in modules if name.startswith(PREFIX)]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(known)}; all by default")
    parser.add_argument("--data", help="a folder that holds Mata files and FLaRe tables")
    arguments = parser.parse_args()
    if unknown := set(arguments.names).difference(known):
        parser.error(f"no benchmark is named {', '.join(sorted(unknown))}")
    if arguments.data:
        os.environ["NFA_RELU_BENCHMARK_DATA"] = arguments.data
    if len(arguments.names) == 1:
        print_table(arguments.names[0])
        return
    # A process each, so that none inherits another's threads, caches or memory.
    runs = [subprocess.run([sys.executable, "-m", "benchmarks", name]) for name in arguments.names or known]
    sys.exit(any(run.returncode for run in runs))


if __name__ == "__main__":
    main()
