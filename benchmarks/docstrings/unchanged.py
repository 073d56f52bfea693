"""Document copies of real files, and ask each language's own parser if the program changed.

python -m benchmarks.docstrings.unchanged OUT PROJECT... [--each 1120] [--large 20] [--seed 1]

OUT must not exist yet. It needs `java`, `go` and `node` on PATH, and `typescript` on NODE_PATH.
"""

import argparse
import random
import shutil
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path

from sscs_core.languages.registry import language_for

SMALL_BYTES = 30_000
PARSERS = Path(__file__).with_name("parsers")


def draw(projects: list[Path], each: int, large: int, seed: int) -> dict[str, list[Path]]:
    """Draw so many files of each language, some of them large; of a rare one, take all."""
    found = defaultdict(list)
    for path in sorted(path for project in projects for path in project.rglob("*")):
        if (language := language_for(path)) and path.is_file():
            found[language.name].append(path)
    for name, paths in found.items():
        if len(paths) > each:
            chance = random.Random(seed)
            big = [path for path in paths if path.stat().st_size > SMALL_BYTES]
            small = sorted({*paths} - {*big})
            big = chance.sample(big, min(large, len(big)))
            found[name] = big + chance.sample(small, min(each - len(big), len(small)))
    return found


def copied(path: Path, projects: list[Path], out: Path) -> Path:
    """Copy a file into a project of its own kin, which lends it style and examples."""
    project = next(each for each in projects if path.is_relative_to(each))
    copy = out / path.relative_to(project.parent)
    copy.parent.mkdir(parents=True, exist_ok=True)
    (out / project.name / "sscs.toml").touch()
    return shutil.copyfile(path, copy)


def programs(language: str, paths: list[Path], python: str) -> list[str]:
    """Return the digest of each file's program, or "invalid"."""
    command = {
        "python": [python, "program.py"],
        "java": ["java", "Program.java"],
        "go": ["go", "run", "program.go"],
    }.get(language, ["node", "program.cjs"])
    listed = "".join(f"{path}\n" for path in paths)
    return subprocess.check_output(command, cwd=PARSERS, input=listed, text=True).split()


def document(out: Path, log: Path) -> int:
    """Run the command, keep what it says, and return its exit status."""
    with log.open("w") as stream:
        command = ["sscs", "doc", "--write", "--all", "--update", "."]
        status = subprocess.run(command, cwd=out, stderr=stream).returncode
    *notes, totals = log.read_text("utf-8").splitlines()
    errors = [line for line in notes if line.startswith("error: ") or "be updated" in line]
    broken = sum("syntax error" in line for line in notes)
    print(*errors, f"exit {status}: {totals} Syntax errors: {broken}.", sep="\n", flush=True)
    return status


def main() -> None:
    """Print a line a language, and exit with 1 on any fault."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("projects", nargs="+", type=Path)
    parser.add_argument("--each", type=int, default=1120, help="files of each language")
    parser.add_argument("--large", type=int, default=20, help="of those, how many over 30 kB")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--python", default=sys.executable, help="as new as the newest syntax")
    options = parser.parse_args()
    out, projects = options.out.resolve(), [each.resolve() for each in options.projects]
    out.mkdir()
    drawn = draw(projects, options.each, options.large, options.seed)
    copies = {path: copied(path, projects, out) for paths in drawn.values() for path in paths}

    failed = bool(document(out, out / "first.log"))
    written = {path: copy.read_bytes() for path, copy in copies.items()}
    failed |= bool(document(out, out / "second.log"))
    for language, paths in sorted(drawn.items()):
        changed = [path for path in paths if path.read_bytes() != written[path]]
        digests = programs(language, changed + [copies[path] for path in changed], options.python)
        pairs = zip(changed, digests[: len(changed)], digests[len(changed) :], strict=True)
        verdicts = [(path, verdict(before, after)) for path, before, after in pairs]
        again = (path for path in paths if copies[path].read_bytes() != written[path])
        verdicts += [(path, "FAULT: changed again") for path in again]
        for path, each in verdicts:
            if each != "same program":
                print(f"{copies[path]}: {each}")
        counts = Counter(each for _, each in verdicts)
        size = sum(path.stat().st_size for path in paths) / 1e6
        print(
            f"{language}: {len(paths)} files, {size:.1f} MB, {len(changed)} edited:", dict(counts)
        )
        failed |= any(each.startswith("FAULT") for each in counts)
    sys.exit(failed)


def verdict(before: str, after: str) -> str:
    """Compare two digests."""
    if before == "invalid":
        return "invalid before"
    return "same program" if before == after else "FAULT: another program"


if __name__ == "__main__":
    main()
