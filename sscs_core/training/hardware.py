"""Where training runs: the device, its precision, and the other processes under torchrun."""

import ctypes
import os
import platform
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

import torch
import torch.distributed as distributed

_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4


@dataclass(frozen=True)
class Hardware:
    """One process's place in a run."""

    device: torch.device
    rank: int = 0
    processes: int = 1

    @property
    def has_bfloat16(self) -> bool:
        """Whether bfloat16 is faster than float32 here."""
        if self.device.type == "cuda":
            return bool(torch.cuda.is_bf16_supported(including_emulation=False))
        return bool(torch.cpu.get_capabilities().get("avx512_bf16"))

    def greatest(self, *values: float) -> list[float]:
        """Return each value's maximum over all processes, which also makes them meet."""
        if self.processes == 1:
            return list(values)
        shared = torch.tensor(values, dtype=torch.float64, device=self.device)
        distributed.all_reduce(shared, distributed.ReduceOp.MAX)
        return shared.tolist()


@contextmanager
def hardware() -> Iterator[Hardware]:
    """Choose the device, and join the other processes if torchrun started this one."""
    if platform.libc_ver()[0] == "glibc":
        # Otherwise each step's large tensors are fresh pages, and faults take most of the time.
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_MAX, 0)
        libc.mallopt(_M_TRIM_THRESHOLD, 2**31 - 1)
    # A kernel is compiled for each shape. oneDNN's cache of them is small; torch's holds buffers.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "4096")
    os.environ.setdefault("LRU_CACHE_CAPACITY", "256")
    device = torch.device("cpu")
    if torch.cuda.is_available():
        device = torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))
        torch.cuda.set_device(device)
    with ExitStack() as undo:
        torch.set_flush_denormal(True)  # a softmax's tail is full of them, and they are slow
        undo.callback(torch.set_flush_denormal, False)
        if int(os.environ.get("WORLD_SIZE", 1)) == 1:
            yield Hardware(device)
            return
        distributed.init_process_group("nccl" if device.type == "cuda" else "gloo")
        undo.callback(distributed.destroy_process_group)
        yield Hardware(device, distributed.get_rank(), distributed.get_world_size())
