"""Shows a run's progress: a bar, a line for each validation, and TensorBoard."""

import sys
from pathlib import Path

from torch.utils.tensorboard import SummaryWriter
from tqdm import tqdm

from sscs_core.training.checkpoint import Progress
from sscs_core.training.recipe import Recipe


class Monitor:
    """Only the first process of a run is `active`."""

    def __init__(self, logs: Path, recipe: Recipe, progress: Progress, active: bool) -> None:
        self._recipe, self._progress = recipe, progress
        self._board = SummaryWriter(logs, purge_step=progress.step + 1) if active else None
        self._bar = tqdm(
            desc="Training",
            total=1,
            bar_format="{l_bar}{bar}| {elapsed}{postfix}",
            disable=None if active else True,
            leave=False,
        )

    def stepped(self, loss: float, spent: float) -> None:
        """Record a step."""
        self._record({"train/loss": loss})
        self._bar.n = min(spent, 1)
        self._bar.set_postfix_str(f"step {self._progress.step}, loss {loss:.3f}")

    def validated(self, figures: dict[str, float]) -> None:
        """Record a validation."""
        step, seconds = self._progress.step, self._progress.seconds
        self._record({f"validation/{name}": value for name, value in figures.items()})
        if self._board:
            told = ", ".join(f"{name.replace('_', ' ')} {v:.3f}" for name, v in figures.items())
            speed = step * self._recipe.batch / seconds
            line = f"step {step}, {seconds / 60:.1f} min, {speed:.0f} pairs/s: validation {told}"
            tqdm.write(line, sys.stderr)

    def close(self) -> None:
        """Flush the log and clear the bar."""
        self._bar.close()
        if self._board:
            self._board.close()

    def _record(self, figures: dict[str, float]) -> None:
        if self._board:
            for name, value in figures.items():
                self._board.add_scalar(name, value, self._progress.step)
