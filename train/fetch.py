"""Download the projects of the manifest and unpack their source. Nothing fetched is run.

    python train/fetch.py CORPUS [NAME...]

Needs pip, npm and apt-get, but neither root nor any change to the machine's apt sources.
"""

import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata
from pathlib import Path, PurePosixPath
from urllib.parse import urljoin
from urllib.request import urlopen

import click
from pathspec import GitIgnoreSpec

from sscs_core.records import SscsError
from sscs_core.training.sources import Origin, read_manifest

MANIFEST = Path(__file__).with_name("manifest.toml")
INDEX = os.environ.get("PIP_INDEX_URL", "https://pypi.org/simple").rstrip("/")
STAMP = ".origin"
SOURCE = GitIgnoreSpec.from_lines(["*.py", "*.java", "*.go", "*.js", "*.ts", "!*.d.ts"])
LICENCES = GitIgnoreSpec.from_lines(["/LICEN[CS]E*", "/COPYING*", "/*.dist-info/**/LICEN[CS]E*"])

# A file's path inside its package, and a way to read it.
Member = tuple[str, Callable[[], bytes]]


def fetch(origin: Origin, folder: Path) -> Path:
    """Make `folder/<name>` hold the project's own source and licence, unless it already does."""
    target = folder / origin.name
    stamp = target / STAMP
    if stamp.is_file() and stamp.read_text() == repr(origin):
        return target
    if target.exists() and not stamp.is_file():
        raise SscsError(f"{target} exists and was not made by this script")
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".") as name:
        scratch = Path(name).resolve()
        unpacked = scratch / "unpacked"
        unpack(origin, REGISTRIES[origin.registry](origin, scratch), unpacked)
        (unpacked / STAMP).write_text(repr(origin))
        if target.exists():
            shutil.rmtree(target)
        unpacked.rename(target)
    return target


def unpack(origin: Origin, members: Iterator[Member], target: Path) -> None:
    """Write the members that the manifest selects."""
    included = GitIgnoreSpec.from_lines(origin.include)
    excluded = GitIgnoreSpec.from_lines(origin.exclude)
    sources = 0
    for name, read in members:
        if name.startswith("/") or ".." in PurePosixPath(name).parts:
            continue
        own = SOURCE.match_file(name) and included.match_file(name)
        own = own and not excluded.match_file(name)
        if own or LICENCES.match_file(name):
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            (target / name).write_bytes(read())
            sources += own
    if not sources:
        raise SscsError("the manifest selects none of its files")


def _from_pypi(origin: Origin, scratch: Path) -> Iterator[Member]:
    # Only wheels: pip would run the build script of a source distribution.
    pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
    _run([*pip, "--python-version=3.11", f"{origin.package}=={origin.version}"], scratch)
    with zipfile.ZipFile(next(scratch.glob("*.whl"))) as wheel:
        for entry in wheel.infolist():
            if not entry.is_dir():
                yield entry.filename, zipfile.Path(wheel, entry.filename).read_bytes


def _from_sdist(origin: Origin, scratch: Path) -> Iterator[Member]:
    page, name = f"{INDEX}/{origin.package}/", f"{origin.package}-{origin.version}.tar.gz"
    link = re.search(rf'href="([^"]*\b{re.escape(name)})[#"]', _get(page).decode())
    if not link:
        raise SscsError(f"the index has no {name}")
    (scratch / name).write_bytes(_get(urljoin(page, link[1])))
    yield from _tar_members(scratch / name)


def _get(url: str) -> bytes:
    with urlopen(url, timeout=60) as response:
        return bytes(response.read())


def _from_npm(origin: Origin, scratch: Path) -> Iterator[Member]:
    _run(["npm", "pack", "--ignore-scripts", f"{origin.package}@{origin.version}"], scratch)
    yield from _tar_members(next(scratch.glob("*.tgz")))


def _from_debian(origin: Origin, scratch: Path) -> Iterator[Member]:
    # The upstream tarball is the same in every Debian revision, and the revisions come and go.
    (scratch / "lists" / "partial").mkdir(parents=True)
    (scratch / "sources.list").write_text(
        "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] "
        f"http://deb.debian.org/debian {origin.suite} main\n"
    )
    apt = [
        "apt-get",
        f"-oDir::Etc::SourceList={scratch}/sources.list",
        "-oDir::Etc::SourceParts=-",
        f"-oDir::State::Lists={scratch}/lists",
        f"-oDir::Cache={scratch}",
    ]
    _run([*apt, "update"], scratch)
    _run(
        [*apt, "source", "--only-source", "--download-only", "--tar-only", origin.package], scratch
    )
    tarballs = sorted(scratch.glob(f"{origin.package}_{origin.version}.orig*.tar.?z"))
    if not tarballs:
        raise SscsError(f"Debian {origin.suite} no longer has version {origin.version}")
    for tarball in tarballs:
        component = tarball.name.partition(".orig")[2].partition(".tar")[0].lstrip("-")
        yield from _tar_members(tarball, component)


def _from_environment(origin: Origin, scratch: Path) -> Iterator[Member]:
    found = next(iter(metadata.distributions(name=origin.package)), None)
    if found is None or found.version.partition("+")[0] != origin.version:
        raise SscsError(f"install {origin.package}=={origin.version} first")
    for file in found.files or ():
        yield file.as_posix(), file.read_binary


def _tar_members(path: Path, folder: str = "") -> Iterator[Member]:
    """List a tarball's plain files, with `folder` in place of its top folder."""
    with tarfile.open(path) as tar:
        for entry in tar:
            if entry.isfile() and (file := tar.extractfile(entry)):
                yield (
                    PurePosixPath(folder, *PurePosixPath(entry.name).parts[1:]).as_posix(),
                    file.read,
                )


def _run(command: list[str], folder: Path) -> None:
    if not shutil.which(command[0]):
        raise SscsError(f"{command[0]} is not installed")
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        raise SscsError(" ".join(done.stderr.splitlines()[-2:]))


REGISTRIES = {
    "pypi": _from_pypi,
    "sdist": _from_sdist,
    "npm": _from_npm,
    "debian": _from_debian,
    "installed": _from_environment,
}


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(file_okay=False, path_type=Path))
@click.argument("names", nargs=-1)
def main(corpus: Path, names: tuple[str, ...]) -> None:
    origins = {origin.name: origin for origin in read_manifest(MANIFEST)}
    if unknown := set(names) - set(origins):
        raise click.UsageError(f"not in the manifest: {', '.join(sorted(unknown))}")
    failed = False
    with ThreadPoolExecutor(4) as pool:
        jobs = {name: pool.submit(fetch, origins[name], corpus) for name in names or origins}
        for name, job in jobs.items():
            try:
                click.echo(job.result())
            except (SscsError, OSError) as error:
                click.echo(f"{name}: {error}", err=True)
                failed = True
    sys.exit(2 if failed else 0)


if __name__ == "__main__":
    main()
