"""A network under training: one step, one validation, and the state between them."""

import copy
import math
from collections.abc import Sequence
from contextlib import nullcontext

import torch
from torch import Tensor, nn

from sscs_core.inference.writer import Writer
from sscs_core.model.loss import Loss
from sscs_core.model.network import Network
from sscs_core.model.torch_backend import TorchBackend, tensors
from sscs_core.records import SscsError
from sscs_core.training.batches import Batch, Batches
from sscs_core.training.checkpoint import Tensors, optimizer_tensors, restore_optimizer
from sscs_core.training.hardware import Hardware
from sscs_core.training.optimizers import build_optimizers, rate_factor
from sscs_core.training.samples import Sample
from sscs_core.training.validation import scores


class Trainer:
    """Holds the live weights, their moving average and the best average so far."""

    def __init__(self, network: Network, batches: Batches, machine: Hardware) -> None:
        self.batches, self.recipe, self.machine = batches, batches.recipe, machine
        self.network = network.to(machine.device)
        self.average = copy.deepcopy(network).eval()
        self.best = copy.deepcopy(network).cpu().eval()
        self._loss: nn.Module = Loss(network)
        if machine.processes > 1:
            self._loss = nn.parallel.DistributedDataParallel(
                self._loss, gradient_as_bucket_view=True
            )
        self._optimizers = build_optimizers(network, self.recipe)
        self._rates = [[group["lr"] for group in o.param_groups] for o in self._optimizers]
        precision = self.recipe.precision
        self._half = machine.has_bfloat16 if precision == "auto" else precision == "bfloat16"

    def step(self, number: int, spent: float, batches: Sequence[Batch]) -> float:
        """Update the weights from one step's batches; return this process's mean loss."""
        machine, recipe = self.machine, self.recipe
        total = max(sum(float(batch.weights.sum()) for batch in batches), 1)
        own = range(machine.rank, len(batches), machine.processes)
        loss_sum = torch.zeros((), device=machine.device)
        for i in own:
            # Seeded by the batch, so that dropout is the same after a resume and in any process.
            torch.manual_seed(hash((recipe.seed, number, i)) % 2**63)
            waits = isinstance(self._loss, nn.parallel.DistributedDataParallel) and i != own[-1]
            with self._loss.no_sync() if waits else nullcontext():  # type: ignore[operator]
                loss = self._run(self._loss, batches[i])[0] * (machine.processes / total)
                loss.backward()  # type: ignore[no-untyped-call]
            loss_sum += loss.detach()
        if not math.isfinite(nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)):
            raise SscsError(f"the loss became NaN at step {number}; lower the learning rate")
        factor = rate_factor(number, spent, recipe)
        for optimizer, rates in zip(self._optimizers, self._rates, strict=True):
            for group, rate in zip(optimizer.param_groups, rates, strict=True):
                group["lr"] = rate * factor
            optimizer.step()
            optimizer.zero_grad()
        with torch.no_grad():
            share = 1 - min(recipe.averaging, number / (number + 9))
            for mean, live in zip(
                self.average.parameters(), self.network.parameters(), strict=True
            ):
                mean.lerp_(live, share)
        return float(loss_sum)

    def validate(self, samples: Sequence[Sample]) -> dict[str, float]:
        """Measure the average's loss a token, and its summaries if they choose the best."""
        sums = torch.zeros(4)
        with torch.no_grad():
            for batch in self.batches.of(samples, -(-len(samples) // self.recipe.micro_batch)):
                losses = self._run(Loss(self.average), batch)[1].cpu()
                steps, in_summary = (
                    torch.tensor(batch.weights > 0),
                    torch.tensor(batch.summary_steps),
                )
                parts = (losses, steps, losses * in_summary, in_summary)
                sums += torch.stack([part.sum() for part in parts])
        figures = {"loss": float(sums[0] / sums[1]), "summary_loss": float(sums[2] / sums[3])}
        if self.recipe.keep_best == "bleu":
            figures |= scores(self.writer(self.average), samples)
        return figures

    def writer(self, network: Network) -> Writer:
        """Return the users' search over one of the networks."""
        backend = TorchBackend(network, 64 if network.words.weight.is_cuda else 16)
        return Writer(backend, network.config, self.batches.vocabulary)

    def state(self) -> dict[str, Tensors]:
        """Return all that `restore` needs."""
        parts = {name: network.state_dict() for name, network in self._networks().items()}
        return parts | {str(i): optimizer_tensors(o) for i, o in enumerate(self._optimizers)}

    def restore(self, parts: dict[str, Tensors]) -> None:
        """Go on from a checkpoint."""
        for name, network in self._networks().items():
            network.load_state_dict(parts.get(name, parts["live"]))
        for i, optimizer in enumerate(self._optimizers):
            restore_optimizer(optimizer, parts.get(str(i), {}))

    def _networks(self) -> dict[str, Network]:
        return {"live": self.network, "average": self.average, "best": self.best}

    def _run(self, loss: nn.Module, batch: Batch) -> tuple[Tensor, Tensor]:
        device = self.machine.device
        with torch.autocast(device.type, torch.bfloat16, enabled=self._half):
            total, by_step = loss(
                tensors(batch.inputs, device),
                tensors(batch.steps, device),
                *tensors(batch.wanted, device),
            )
        return total, by_step
