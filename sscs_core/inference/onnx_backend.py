"""The CPU back end, and the only module that imports ONNX Runtime."""

import os
from typing import Any

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read at import, and on by default

import numpy as np
import onnxruntime

from sscs_core.features.encoding import Inputs
from sscs_core.features.targets import Steps
from sscs_core.inference.backend import Scores, ranks_shape
from sscs_core.inference.bundle import DECODER, ENCODER, Bundle

onnxruntime.disable_telemetry_events()
onnxruntime.set_default_logger_severity(3)

Arrays = dict[str, Any]


class _Graph:
    def __init__(self, model: bytes) -> None:
        options = onnxruntime.SessionOptions()
        # On products this small a second thread gains nothing, and stalls behind other programs.
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # no two calls have the same shapes
        self.session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        # The exporter leaves out the inputs that a config does not use.
        self.inputs = [value.name for value in self.session.get_inputs()]
        self.outputs = [value.name for value in self.session.get_outputs()]

    def run(self, arrays: Arrays) -> list[Any]:
        return list(self.session.run(self.outputs, {name: arrays[name] for name in self.inputs}))


class OnnxBackend:
    """Runs a bundle's exported graphs."""

    name = "ONNX Runtime (CPU)"
    capacity = 1  # int8 scales span a batch, and would make a result depend on its neighbours

    def __init__(self, bundle: Bundle) -> None:
        self._encoder = _Graph(bundle.read(ENCODER))
        self._decoder = _Graph(bundle.read(DECODER))
        self._config = bundle.config
        self._past = [f"past{i}" for i in range(2 * bundle.config.decoder_layers)]

    def encode(self, inputs: Inputs) -> Arrays:
        """Return the memory of a batch."""
        return dict(zip(self._encoder.outputs, self._encoder.run(inputs._asdict()), strict=True))

    def decode(
        self, memory: Arrays, steps: Steps, ranks: int, cache: list[Any] | None
    ) -> tuple[Scores, list[Any]]:
        """Score steps that follow those in `cache`, or None, and return the grown cache."""
        if cache is None:
            heads = self._config.heads
            empty = np.zeros((len(steps.tokens), heads, 0, self._config.width // heads), np.float32)
            cache = [empty] * len(self._past)
        arrays = memory | steps._asdict() | dict(zip(self._past, cache, strict=True))
        outputs = self._decoder.run(arrays | {"ranks": np.zeros(ranks_shape(steps, ranks), bool)})
        return Scores(*outputs[: -len(cache)]), outputs[-len(cache) :]
