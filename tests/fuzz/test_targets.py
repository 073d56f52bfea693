"""The fuzz targets still run, without atheris."""

import pytest

from fuzz import docstrings, edits, settings


@pytest.mark.parametrize("target", [docstrings, edits, settings])
def test_the_seeds_meet_the_targets_assertions(target):
    for seed in target.SEEDS:
        target.run(seed)
