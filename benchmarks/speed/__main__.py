"""Time every feature beside its peer, and print a Markdown table.

CORPUS is the folder that `python train/fetch.py CORPUS` fills. Needs Linux, the `train` and
`bench` extras, and an idle machine. Exit status: 1 if a target is missed, 2 if a section fails.
"""

import asyncio
import compileall
import gc
import os
import platform
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path

import click

from benchmarks.quality.sample import REPOSITORY
from benchmarks.speed import commands, edits, footprint, gpu, precision, scaling, server
from benchmarks.speed.bench import Bench
from benchmarks.speed.rows import HEADER
from sscs_core.cli.console import Command, Console
from sscs_core.project.parallel import cores
from sscs_core.records import SscsError

# The last two time nothing, so they can share the machine.
SECTIONS = {
    "hover": server.hover,
    "round-trips": server.round_trips,
    "edit": edits.edit,
    "start": server.start,
    "summarize": commands.summarize,
    "doc": commands.doc,
    "check": commands.check,
    "memory": footprint.memory,
    "scaling": scaling.scaling,
    "size": footprint.size,
    "int8": precision.int8,
}


async def run(bench: Bench, names: Iterable[str], console: Console) -> bool:
    """Print each row as it comes, and tell whether any missed its target."""
    missed = False
    console.print(HEADER.encode() + b"\n")
    for name in names:
        start = time.perf_counter()
        try:
            async for row in (SECTIONS | {"gpu": gpu.gpu})[name](bench):
                console.print(str(row))
                missed |= row.met is False
                gc.freeze()  # or this process's own collections would land in later timings
        except Exception as error:  # the other sections still have something to say
            cause = str(error) if isinstance(error, SscsError) else repr(error)
            console.refuse(SscsError(f"{name}: {cause}"))
        console.note(f"{name}: {time.perf_counter() - start:.0f} s")
    return missed


def _machine() -> str:
    processor = Path("/proc/cpuinfo").read_text().partition("model name")[2].partition("\n")[0]
    name = processor.partition(": ")[2] or platform.machine()
    return (
        f"{cores()} cores of {name},"
        f" Python {platform.python_version()}, load {os.getloadavg()[0]:.1f} at the start."
    )


@click.command(cls=Command, help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--only", multiple=True, type=click.Choice(list(SECTIONS)), help="Repeatable.")
@click.option("--skip", multiple=True, type=click.Choice(list(SECTIONS)), help="Repeatable.")
@click.option("--gpu", "on_gpu", is_flag=True, help="Measure the GPU worker instead.")
@click.option("--device", default="cuda", show_default=True, help="The torch device for --gpu.")
@click.option("--quick", is_flag=True, help="Tiny inputs: try the code, and ignore the figures.")
def main(
    corpus: Path,
    only: tuple[str, ...],
    skip: tuple[str, ...],
    on_gpu: bool,
    device: str,
    quick: bool,
) -> None:
    # pip compiles what it installs, and so the peers. A checkout may have no bytecode.
    for package in ("sscs_core", "sscs_lsp"):
        compileall.compile_dir(REPOSITORY / package, quiet=1)
    names = ["gpu"] if on_gpu else [name for name in only or SECTIONS if name not in skip]
    console = Console()
    console.print(f"{_machine()}\n\n".encode())
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(corpus.resolve(), Path(scratch).resolve(), quick, device)
        missed = asyncio.run(run(bench, names, console))
    console.exit(due=missed and not quick)


if __name__ == "__main__":
    main()
