"""How every command talks to the terminal: errors, notes, progress and the exit status."""

import errno
import io
import os
import re
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, NoReturn

import click

from sscs_core.records import SscsError

CLEAN, DUE, FAILED = 0, 1, 2

_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029]")


def one_line(text: str) -> str:
    """Spell out control characters, so that a file's name cannot steer the terminal."""
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], text)


class Command(click.Command):
    """A command whose faults are one line and exit status 2, on a terminal of any encoding."""

    def invoke(self, ctx: click.Context) -> Any:
        """Run the command."""
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="backslashreplace")
        # Being told to stop is like Ctrl-C: drafts are cleared away and workers ended.
        previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            return super().invoke(ctx)
        except SscsError as error:
            message = str(error)
        except OSError as error:
            if error.errno == errno.EPIPE:
                raise  # click leaves quietly
            cause = error.strerror or str(error)
            message = f"{error.filename}: {cause}" if error.filename else cause
            _flush_or_discard()
        except KeyboardInterrupt:
            click.echo("interrupted", err=True)
            ctx.exit(130)
        finally:
            signal.signal(signal.SIGTERM, previous)
        Console().refuse(SscsError(message))
        raise click.exceptions.Exit(FAILED)


def _flush_or_discard() -> None:
    """Keep Python from failing once more, on its way out, at output that cannot be written."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


class Console:
    """The output of one run, which remembers whether anything was refused."""

    def __init__(self) -> None:
        self.refused = 0
        self._clear_bar: Callable[[], AbstractContextManager[object]] = nullcontext

    def print(self, output: str | bytes) -> None:
        """Write a line of text, or bytes just as they are, to stdout."""
        with self._clear_bar():
            if isinstance(output, str):
                click.echo(one_line(output))
            else:
                click.echo(output, nl=False)

    def note(self, message: str) -> None:
        """Write one line to stderr."""
        with self._clear_bar():
            click.echo(one_line(message), err=True)

    def refuse(self, error: SscsError) -> None:
        """Report a fault that stops one file or argument, and not the run."""
        self.refused += 1
        self.note(f"error: {error}")

    @contextmanager
    def progress(self, label: str, total: int | None, unit: str) -> Iterator[Callable[..., None]]:
        """Show a bar on a terminal; yield a function, of any arguments, that moves it a step."""
        if not (sys.stderr and sys.stderr.isatty()):
            yield lambda *_: None
            return
        from tqdm import tqdm

        tqdm.monitor_interval = 0  # its thread would keep worker processes from being forked
        with tqdm(desc=label, total=total, unit=f" {unit}", leave=False) as bar:

            def step(*_: object) -> None:
                bar.update()

            outer, self._clear_bar = self._clear_bar, tqdm.external_write_mode
            try:
                yield step
            finally:
                self._clear_bar = outer

    def exit(self, due: bool = False) -> NoReturn:
        """End the run: 2 after a refusal, else 1 if there are findings or changes due."""
        click.get_current_context().exit(FAILED if self.refused else DUE if due else CLEAN)
