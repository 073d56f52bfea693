"""The `sscs-lsp` command."""

import argparse
import logging
import os
import sys


def main() -> None:
    """Serve one editor on stdin and stdout."""
    parser = argparse.ArgumentParser(
        "sscs-lsp",
        description="The SSCS language server.",
        epilog="Example, as an editor starts it: sscs-lsp --stdio",
    )
    parser.add_argument("--stdio", action="store_true", help="use stdin and stdout (the default)")
    parser.add_argument("--version", action="store_true", help="print the version and exit")
    if parser.parse_args().version:
        from importlib.metadata import version

        print(f"sscs-lsp {version('sscs')}")
        return

    logging.basicConfig(format="sscs-lsp: %(message)s")
    # pygls logs a traceback for every error reply, however ordinary.
    logging.getLogger("pygls").setLevel(logging.CRITICAL)
    # An editor starts us in the user's project, whose modules no child process may import.
    os.environ["PYTHONSAFEPATH"] = "1"
    # By default a thread waits up to 5 ms for the GIL, ten times a whole round trip.
    sys.setswitchinterval(0.0002)

    from sscs_lsp.server import serve

    serve()
