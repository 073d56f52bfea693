"""The one training loop, from a laptop to a cluster."""

import signal
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import chain, count, islice

from torch.utils.data import DataLoader

from sscs_core.inference.bundle import Bundle
from sscs_core.model.network import Network
from sscs_core.training.batches import POOL, Batch, Batches, Stream
from sscs_core.training.checkpoint import load_checkpoint, save_checkpoint
from sscs_core.training.hardware import Hardware
from sscs_core.training.monitor import Monitor
from sscs_core.training.run import Run
from sscs_core.training.trainer import Trainer
from sscs_core.training.validation import drawn, half_unaided

_GPU_LOADERS = 8  # processes that featurize for a GPU; on the CPU, the cores are better spent


class Loop:
    """Takes a run from its checkpoint to the end of its budget."""

    def __init__(self, run: Run, machine: Hardware, more_minutes: float | None = None) -> None:
        self.bundle = Bundle.open(run.folder)
        parts, self.progress = load_checkpoint(run.state)
        if more_minutes is not None:
            minutes = self.progress.seconds / 60 + more_minutes
            run = replace(run, recipe=replace(run.recipe, minutes=minutes))
        self.run, self.machine, recipe = run, machine, run.recipe
        config, vocabulary = self.bundle.config, self.bundle.vocabulary
        batches = Batches(config, vocabulary, recipe)
        self.trainer = Trainer(Network(config, vocabulary), batches, machine)
        self.trainer.restore(parts)
        self.corpus = corpus = run.open_corpus()
        held_out = drawn(corpus, corpus.rows(True, run.languages), recipe.validation_samples)
        self.held_out = half_unaided(held_out)
        self._stream = Stream(corpus, corpus.rows(False, run.languages), batches, machine.processes)
        epoch = -(-self._stream.epoch_size // recipe.batch)
        self._interval = min(recipe.validate_every or epoch, epoch)
        self._last_step = min(filter(None, (recipe.steps, recipe.epochs * epoch)), default=0)

    @property
    def spent(self) -> float:
        """The share of the budget that is used."""
        budgets = (
            (self.progress.step, self._last_step),
            (self.progress.seconds, self.run.recipe.minutes * 60),
        )
        return max((used / limit for used, limit in budgets if limit), default=0)

    def train(self) -> None:
        """Train, and leave a checkpoint. Ctrl-C or SIGTERM ends in KeyboardInterrupt."""
        progress, recipe = self.progress, self.run.recipe
        started, saved_at = time.monotonic() - progress.seconds, progress.seconds
        monitor = Monitor(self.run.folder.parent / "logs", recipe, progress, self.machine.rank == 0)
        with closing(monitor), _interruptions() as signals:
            steps = self._steps()
            while self.spent < 1 and progress.misses < recipe.patience:
                loss = self.trainer.step(progress.step, self.spent, next(steps))
                progress.step += 1
                progress.seconds, stop = self.machine.greatest(
                    time.monotonic() - started, len(signals)
                )
                monitor.stepped(loss, self.spent)
                if progress.step % self._interval == 0 or self.spent >= 1:
                    monitor.validated(self._validate())
                if stop or progress.seconds - saved_at >= recipe.checkpoint_minutes * 60:
                    self._save()
                    saved_at = progress.seconds
                if stop:
                    raise KeyboardInterrupt
            self._save()

    def _steps(self) -> Iterator[list[Batch]]:
        # A run that starts from a bundle goes on through the data where that one stopped.
        pool, done = divmod(self.bundle.steps + self.progress.step, POOL)
        pools: DataLoader[list[list[Batch]]] = DataLoader(
            self._stream,  # type: ignore[arg-type]
            batch_size=None,
            sampler=count(pool),
            num_workers=_GPU_LOADERS if self.machine.device.type == "cuda" else 0,
            collate_fn=list,
            worker_init_fn=_ignore_interruptions,
        )
        return islice(chain.from_iterable(pools), done, None)

    def _validate(self) -> dict[str, float]:
        progress, figures = self.progress, self.trainer.validate(self.held_out)
        [merit] = self.machine.greatest(figures.get("bleu", -figures["loss"]))
        progress.misses += 1
        if merit > progress.best:
            progress.best, progress.misses = merit, 0
            self.trainer.best.load_state_dict(self.trainer.average.state_dict())
        return figures

    def _save(self) -> None:
        if self.machine.rank == 0:
            save_checkpoint(self.run.state, self.trainer.state(), self.progress)
            self.run.save()


@contextmanager
def _interruptions() -> Iterator[list[int]]:
    """Collect Ctrl-C and SIGTERM, so that a step is never left half applied."""
    received: list[int] = []
    before = {
        number: signal.signal(number, lambda number, _: received.append(number))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield received
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _ignore_interruptions(_: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
