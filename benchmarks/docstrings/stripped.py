"""Strip a package's docs, write new ones, and ask the language's own tools about the result.

python -m benchmarks.docstrings.stripped PACKAGE OUT [--style NAME] [--sourcepath DIR]

OUT must not exist yet. The tools are taken from PATH. ESLint's plugins are found as Node finds
them, so OUT must lie below a folder where they are installed.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.docstrings.parsers.program import program
from sscs_core.project import files
from sscs_core.project.settings import Settings
from sscs_core.records import Edit
from sscs_core.service.rewrite import spliced

COMPLAINT = re.compile(r"(?:\d[:)]+ +|:\d+ +)(\D.*)|^(\S+\.go)$", re.MULTILINE)
RUFF = ("--isolated", "--no-cache", "--select=D", "--output-format=concise")
PYDOCLINT = (
    *("--arg-type-hints-in-docstring=False", "--arg-type-hints-in-signature=True"),
    *("--check-return-types=False", "--check-yield-types=False", "--allow-init-docstring=True"),
    *("--check-class-attributes=False", "--quiet"),
)
ESLINT = """\
import jsdoc from "eslint-plugin-jsdoc";
import tsdoc from "eslint-plugin-tsdoc";
import { parser } from "typescript-eslint";

const destructured = ["error", { checkDestructured: false }];
const rules = {
  "jsdoc/reject-any-type": "off", // untyped code has no better type than *
  "jsdoc/require-param": destructured,
  "jsdoc/check-param-names": destructured,
};
export default [
  { linterOptions: { noInlineConfig: true } },
  { ...jsdoc.configs["flat/recommended-error"], files: ["**/*.js"] },
  { ...jsdoc.configs["flat/recommended-typescript-error"], files: ["**/*.ts"] },
  { files: ["**/*.js", "**/*.ts"], rules },
  { files: ["**/*.ts"], languageOptions: { parser }, plugins: { tsdoc },
    // Where the two plugins disagree, TSDoc's spelling holds.
    settings: { jsdoc: { tagNamePreference: { template: "typeParam" } } },
    rules: { "tsdoc/syntax": "error", "jsdoc/require-throws-type": "off" } },
];
"""


def strip(root: Path) -> int:
    """Remove the definitions' docs from every file, and count them."""
    count = 0
    for path in files.walk([root], Settings(root)):
        file = files.read(path)
        data, edits = file.source.data, []
        for definition in file.definitions():
            if not (doc := definition.doc):
                continue
            is_whole_body = doc.end == definition.span.end
            end = doc.end if is_whole_body else len(data) - len(data[doc.end :].lstrip())
            edits.append(Edit(doc.start, end, "pass" if is_whole_body else ""))
        path.write_bytes(spliced(data, sorted(edits)))
        count += len(edits)
    return count


def snapshot(root: Path) -> dict[Path, bytes]:
    """Read every source file."""
    return {path: path.read_bytes() for path in files.walk([root], Settings(root))}


def same_code(path: Path, before: bytes, after: bytes) -> bool:
    """Compare two versions without our parser: by Python's trees, or else without comments."""
    if path.suffix != ".py":
        comments = re.compile(rb"/\*.*?\*/|//[^\n]*", re.DOTALL)
        return comments.sub(b" ", before).split() == comments.sub(b" ", after).split()
    return program(after) is not None and program(before) == program(after)


def checkers(out: Path, style: str, sourcepath: str) -> Iterator[list[str]]:
    """Give the commands that compile and check the files, by their suffixes."""
    names = [str(path.relative_to(out)) for path in snapshot(out)]
    suffixes = {Path(name).suffix for name in names}
    if ".py" in suffixes:
        convention = json.dumps({"sphinx": "pep257"}.get(style, style))
        yield [sys.executable, "-m", "compileall", "-q", "."]
        yield ["ruff", "check", *RUFF, f"--config=lint.pydocstyle.convention={convention}", "."]
        yield ["pydoclint", f"--style={style}", *PYDOCLINT, "."]
    if ".java" in suffixes:
        common = ["-encoding", "UTF-8", "-sourcepath", sourcepath, "-Xmaxwarns", "9999"]
        yield ["javac", *common, "-nowarn", "-d", "build", *names]
        yield ["javadoc", *common, "-quiet", "-private", "-Xdoclint:all", "-d", "build", *names]
    if ".js" in suffixes or ".ts" in suffixes:
        (out / "eslint.config.mjs").write_text(ESLINT)
        options = ["--noEmit", "--allowJs", "--skipLibCheck", "--target", "es2022"]
        yield ["tsc", *options, "--moduleResolution", "bundler", "--module", "esnext", *names]
        yield ["eslint", "--quiet", *names]
    if ".go" in suffixes:
        (out / "go.mod").write_text("module stripped\n\ngo 1.19\n")
        yield ["go", "build", "./..."]
        yield ["gofmt", "-l", "."]


def complaints(out: Path, style: str, sourcepath: str) -> dict[str, tuple[int, Counter[str]]]:
    """Give each tool's exit status, and its complaints without their places."""
    found = {}
    # In a copy, so that sscs meets neither the tools' settings nor their output.
    with tempfile.TemporaryDirectory(dir=out.parent) as folder:
        copy = shutil.copytree(out, Path(folder) / "copy")
        for command in (["sscs", "check", "."], *checkers(copy, style, sourcepath)):
            done = subprocess.run(command, cwd=copy, capture_output=True, text=True)
            said = COMPLAINT.findall(done.stdout + done.stderr)
            lines = (" ".join("".join(groups).split()) for groups in said)
            found[Path(command[0]).name] = done.returncode, Counter(lines)
    return found


def main() -> None:
    """Print what changed, then what each tool says now that it did not say of the bare code."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("package", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--style", default="google", help="for Python")
    parser.add_argument("--sourcepath", default=os.curdir, help="for Java: what the package uses")
    options = parser.parse_args()
    out = options.out.resolve()
    tests = shutil.ignore_patterns("*_test.go", "testdata", "__pycache__", "*.json")
    shutil.copytree(options.package, out / options.package.name, ignore=tests)
    (out / "sscs.toml").write_text(f'style = "{options.style}"\n')
    print("stripped", strip(out), "docs")
    earlier = complaints(out, options.style, options.sourcepath)
    versions = [snapshot(out)]
    for _ in range(2):
        subprocess.run(["sscs", "doc", "--write", "--all", str(out)], check=False)
        versions.append(snapshot(out))
    bare, first, second = versions
    print("code unchanged:", all(same_code(path, bare[path], first[path]) for path in bare))
    print("second run changed nothing:", first == second, flush=True)
    for tool, (status, lines) in complaints(out, options.style, options.sourcepath).items():
        new = lines - earlier[tool][1]
        print(f"== {tool}: exit {earlier[tool][0]} when bare, {status} now; {new.total()} new")
        print("".join(f"{count} x {line}\n" for line, count in new.most_common()), end="")


if __name__ == "__main__":
    main()
