"""The editor's options: the server's own switches, and overrides of the project's settings."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from sscs_core.project.settings import KEYS
from sscs_lsp.names import SECTION


@dataclass(frozen=True)
class Options:
    """What the editor has chosen."""

    hover: bool = True
    hover_on_calls: bool = True
    hover_on_documented: bool = False
    code_actions: bool = True
    completion: bool = True
    diagnostics: bool = True
    code_lens: bool = False
    background: bool = True
    trusted: bool = True  # when false, the project cannot choose the model
    overrides: Mapping[str, object] = field(default_factory=dict)


SWITCHES = tuple(each.name for each in fields(Options) if each.type is bool)


def section_of(settings: object) -> dict[str, object] | None:
    """Find ours in what an editor sent, keyed in snake case; None if it says nothing of us."""
    if not isinstance(settings, dict):
        return None
    section = settings.get(SECTION, settings)
    if not isinstance(section, dict):
        return None
    values = {_snake(key): value for key, value in section.items()}
    # With no "sscs" around them, they may be the settings of other servers.
    is_ours = SECTION in settings or any(key in SWITCHES or key in KEYS for key in values)
    return values if is_ours else None


def read_options(values: Mapping[str, object], warn: Callable[[str], None]) -> Options:
    """Sort the values into switches and overrides. Null and "" leave a key unset."""
    switches: dict[str, Any] = {}
    overrides = {}
    for key, value in values.items():
        if value is None or value == "":
            continue
        if key in KEYS:
            overrides[key] = value
        elif key not in SWITCHES:
            warn(f"unknown option {key!r}")
        elif isinstance(value, bool):
            switches[key] = value
        else:
            warn(f"option {key} must be true or false, not {value!r:.60}")
    return Options(**switches, overrides=overrides)


def _snake(key: str) -> str:
    return re.sub(r"-|(?<=[a-z])(?=[A-Z])", "_", key).lower()
