from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from trees import plant

from sscs_core.project.settings import KEYS, Settings, find_root, load_settings
from sscs_core.records import SscsError


def test_without_a_file_everything_is_default(tmp_path):
    assert load_settings(tmp_path) == Settings(tmp_path.resolve())


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("sscs.toml", 'style = "numpy"\nline-length = 72\n'),
        ("sscs.toml", '\ufeffstyle = "numpy"\r\nline_length = 72'),
        ("sscs.toml", '[tool.sscs]\nstyle = "NumPy"\nline-length = 72\n'),
        ("pyproject.toml", '[project]\nname = "x"\n[tool.sscs]\nstyle = "numpy"\nline-length = 72'),
    ],
)
def test_each_way_to_write_settings(tmp_path, name, text):
    loaded = load_settings(plant(tmp_path, {name: text}))
    assert (loaded.style, loaded.line_length) == ("numpy", 72)


def test_our_own_file_wins_and_overrides_win_over_it(tmp_path):
    plant(
        tmp_path,
        {
            "sscs.toml": 'style = "sphinx"\ndevice = "cpu"',
            "pyproject.toml": "[tool.sscs]\ntypes = true",
        },
    )
    loaded = load_settings(tmp_path, {"style": "google", "device": None})
    assert (loaded.style, loaded.device, loaded.types) == ("google", "cpu", None)


def test_a_relative_model_is_under_the_root(tmp_path):
    plant(tmp_path, {"sscs.toml": 'model = "models/ours"'})
    assert load_settings(tmp_path).model == tmp_path.resolve() / "models" / "ours"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('stlye = "numpy"', "unknown setting 'stlye'; did you mean 'style'?"),
        ('plugins = ["os"]', "unknown setting 'plugins'; the settings are model, "),
        ('root = "/"', "unknown setting 'root'"),
        ('style = "pretty"', "style must be one of google, "),
        ('examples = "no"', "examples must be true or false, not 'no'"),
        ('exclude = "build"', "exclude must be a list of strings"),
        ("exclude = [1]", "exclude must be a list of strings"),
        ("line-length = true", "line-length must be a whole number"),
        ("line-length = 80\nline_length = 90", "'line_length' is set twice"),
        ('model = ""', "model must be a folder's path"),
        ("style = ", "not valid TOML"),
        (b"# caf\xe9", "not UTF-8 text"),
        ("exclude = " + "[" * 5000, "nested too deeply"),
        ("model = 0x" + "f" * 5000, "not valid TOML"),
        ("model" + ".a" * 2000 + " = 1", "nested too deeply"),
        ("#" * 1_000_001, "larger than the limit"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_a_fault_names_the_file_and_the_cause(tmp_path, text, cause):
    with pytest.raises(SscsError) as caught:
        load_settings(plant(tmp_path, {"sscs.toml": text}))
    assert str(caught.value).startswith(f"{tmp_path.resolve() / 'sscs.toml'}: ")
    assert cause in str(caught.value)


def test_a_broken_pyproject_is_our_business_only_if_it_mentions_us(tmp_path):
    assert load_settings(plant(tmp_path, {"pyproject.toml": "[project"})).style is None
    with pytest.raises(SscsError, match="not valid TOML"):
        load_settings(plant(tmp_path, {"pyproject.toml": "[tool.sscs]\n[project"}))


_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=4,
)


@settings(derandomize=True, database=None, deadline=None)
@given(st.sampled_from(KEYS), _VALUES)
def test_any_value_from_an_editor_is_taken_or_refused_by_name(key, value):
    try:
        loaded = load_settings(Path(__file__).parent, {key: value})
    except SscsError as error:
        assert key in str(error)
    else:
        assert hash(loaded) is not None  # so nothing mutable got in


@pytest.mark.parametrize(
    ("marks", "root"),
    [
        ([], "top/app/src"),
        (["top/app/package.json"], "top/app"),
        (["top/app/package.json", "top/.git/HEAD"], "top"),
        (["top/app/pyproject.toml", "top/sscs.toml"], "top"),
        (["top/app/sscs.toml", "top/.git/HEAD"], "top/app"),
        (["top/app/.git", "top/sscs.toml"], "top/app"),
    ],
)
def test_the_root_is_settings_then_the_repository_then_a_package(tmp_path, marks, root):
    plant(tmp_path, dict.fromkeys([*marks, "top/app/src/a.py"], ""))
    assert find_root(tmp_path / "top/app/src/a.py") == (tmp_path / root).resolve()


def test_a_repository_of_dotfiles_is_no_project(tmp_path, monkeypatch):
    plant(tmp_path, {".git/HEAD": "", "notes/a.py": ""})
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path.resolve()))
    assert find_root(tmp_path / "notes/a.py") == (tmp_path / "notes").resolve()
