"""Fuzz one target with atheris, and print each kind of fault with a short input that shows it.

PYTHONPATH=tests python -m fuzz docstrings|settings|edits CORPUS [--minutes 10]

The minutes are processor time. CORPUS is a folder that keeps the inputs from run to run.
"""

import argparse
import os
import signal
import sys
import time
import traceback
import warnings
from importlib import import_module
from pathlib import Path

import atheris

SLOW_SECONDS = 1


class Slow(BaseException):
    """One input took too much processor time."""


def give_up(*_):
    raise Slow


def fault(run, data):
    """Name the kind of fault that an input causes, by where it is raised."""
    signal.setitimer(signal.ITIMER_VIRTUAL, SLOW_SECONDS)
    try:
        run(data)
    except (Exception, Slow) as error:
        place = traceback.extract_tb(error.__traceback__)[-1 - isinstance(error, Slow)]
        return f"{type(error).__name__} at {Path(place.filename).name}:{place.lineno}"
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return None


def shrunk(run, data, kind):
    for size in () if kind.startswith("Slow") else (32, 8, 2, 1):
        for at in reversed(range(0, len(data), size)):
            if fault(run, shorter := data[:at] + data[at + size :]) == kind:
                data = shorter
    return data


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=["docstrings", "settings", "edits"])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--minutes", type=float, default=10)
    options = parser.parse_args()
    with atheris.instrument_imports(include=["sscs_core", "sscs_lsp"]):
        target = import_module(f"fuzz.{options.target}")
    options.corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(target.SEEDS):
        (options.corpus / f"seed{number}").write_bytes(seed)
    deadline, runs, faults = time.process_time() + 60 * options.minutes, 0, set()

    def run_one(data):
        nonlocal runs
        runs += 1
        if (kind := fault(target.run, data)) and kind not in faults:
            faults.add(kind)
            print(kind, shrunk(target.run, data, kind), flush=True)
        if time.process_time() > deadline:
            print(f"{runs:,} inputs, {len(faults)} kinds of fault", flush=True)
            os._exit(bool(faults))  # libFuzzer takes any other way out for a crash

    warnings.simplefilter("error")
    signal.signal(signal.SIGVTALRM, give_up)
    flags = ["-max_len=400", "-len_control=0", f"-artifact_prefix={options.corpus}-"]
    atheris.Setup([sys.argv[0], str(options.corpus), *flags], run_one)
    atheris.Fuzz()


main()
