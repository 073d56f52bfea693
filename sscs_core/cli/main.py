"""The `sscs` command."""

from importlib import import_module

import click

from sscs_core.cli.console import Command

_COMMANDS = ("summarize", "doc", "check", "eval", "info")


class _LazyGroup(Command, click.Group):
    """Imports only the subcommand that runs, so that `check` never loads the model's libraries."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"sscs_core.cli.{cmd_name}"), cmd_name)
        return command


@click.group("sscs", cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="sscs")
def main() -> None:
    """Write and maintain docstrings, offline.

    Exit status: 0 clean, 1 findings or changes due, 2 an error or a refused file.

    \b
    Examples:
      sscs summarize src/app.py:42
      sscs doc src --write
      sscs check src
    """
