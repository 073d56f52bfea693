import random
import shutil
import subprocess
from pathlib import PurePath

import pytest
from trees import git, plant, posix_only

from sscs_core.records import Edit
from sscs_core.service.diffs import touched_lines, unified
from sscs_core.service.rewrite import spliced


def diff(name, before, edits):
    return unified(PurePath(name), before, spliced(before, edits), touched_lines(before, edits))


def apply_with_git(root, patch):
    git(root, "apply", "-", stdin=patch)


def apply_with_patch(root, patch):
    if not shutil.which("patch"):
        pytest.skip("needs patch")
    command = ["patch", "-p1", "--binary", "--fuzz=0", "--batch"]
    said = subprocess.run(command, cwd=root, input=patch, check=True, capture_output=True).stdout
    assert b"offset" not in said


def test_an_insertion_shows_only_its_own_lines():
    assert diff("a.py", b"a\nb\nc", [Edit(1, 1, "\nnew")]) == (
        b"--- a/a.py\n+++ b/a.py\n@@ -1,3 +1,4 @@\n a\n+new\n b\n c\n\\ No newline at end of file\n"
    )


@pytest.mark.parametrize("apply", [apply_with_git, apply_with_patch])
def test_random_edits_make_a_patch_that_applies(tmp_path, apply):
    rng = random.Random(0)
    bits = ["a", "b", "\n", "\n", "\r\n", "\r", "\f", "--- a"]
    expected, patch = {}, b""
    for number in range(300):
        before = ("x" + "".join(rng.choices(bits, k=rng.randrange(80)))).encode()
        cuts = sorted(rng.choices(range(1, len(before) + 1), k=2 * rng.randrange(1, 5)))
        edits = [
            Edit(start, rng.choice([start, end]), "".join(rng.choices(bits, k=rng.randrange(4))))
            for start, end in zip(cuts[::2], cuts[1::2], strict=True)
        ]
        if (after := spliced(before, edits)) != before:
            plant(tmp_path, {f"{number}.py": before})
            expected[f"{number}.py"] = after
            patch += diff(f"{number}.py", before, edits)
    apply(tmp_path, patch)
    assert {name: (tmp_path / name).read_bytes() for name in expected} == expected


@posix_only
@pytest.mark.parametrize("apply", [apply_with_git, apply_with_patch])
@pytest.mark.parametrize("name", ["my dir/a b.py", "é.py", 'a"b\\c.py', "a\tb\n+++ c.py"])
def test_odd_names_stay_names(tmp_path, apply, name):
    apply(plant(tmp_path, {name: "a\n"}), diff(name, b"a\n", [Edit(2, 2, "b\n")]))
    assert (tmp_path / name).read_bytes() == b"a\nb\n"
