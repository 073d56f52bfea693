"""The network as two ONNX graphs: one encodes, one takes decoder steps and rescoring alike."""

import io
import logging
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from sscs_core.features.encoding import Inputs, collate, encode
from sscs_core.features.targets import Steps, Target, pack
from sscs_core.features.vocabulary import Vocabulary
from sscs_core.inference.backend import Scores
from sscs_core.inference.bundle import DECODER, ENCODER
from sscs_core.model.network import Memory, Network
from sscs_core.model.torch_backend import tensors
from sscs_core.records import Code, Kind, Request

_OPSET = 17
_CODE = Code(
    "", Kind.FUNCTION, "f", "", ("<f>", "f", "x"), ("",) * 3, (-1, 0, 0), (), (("f", "x"),) * 2
)
# The axes whose length varies, by the name of an input without its number.
_VARYING = {
    "nodes": (0, 1),
    "masks": (0, 2, 3),
    "lines": (0, 1),
    "line_rows": (0, 1),
    "tasks": (0, 1),
    "subjects": (0, 1, 2),
    "bias": (0, 3),
    "prompts": (0, 1),
    "sources": (0, 1),
    "copy_keys": (0, 2),
    "layers": (0, 2),
    "tokens": (0, 1),
    "positions": (0, 1),
    "asks": (0, 1),
    "visible": (0, 1, 2),
    "following": (0, 1),
    "ranks": (0, 1),
    "past": (0, 2),
}


class _Encoder(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        bias, prompts, sources, copy_keys, layers = self.network.encode(*inputs)
        return bias, prompts, sources, copy_keys, *layers


class _Decoder(_Encoder):
    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        tokens, positions, asks, visible, following, ranks, bias, prompts, sources, keys = inputs[
            :10
        ]
        cached = 2 * self.network.config.decoder_layers
        memory = Memory(bias, prompts, sources, keys, inputs[10:-cached])
        states, cache = self.network.decode(
            memory, tokens, positions, asks, visible, inputs[-cached:]
        )
        return *self.network.predict(states, memory, following, ranks), *cache


def export(network: Network, vocabulary: Vocabulary, quantize: bool = True) -> dict[str, bytes]:
    """Return the graphs of a network that is on the CPU, by their file names."""
    config, cpu = network.config, torch.device("cpu")
    network.eval()
    inputs = tensors(collate([encode(Request(_CODE), config, vocabulary)], config), cpu)
    steps = tensors(pack([[Target(0, (5, 6))]], config), cpu)
    with torch.no_grad():
        memory = _Encoder(network)(*inputs)
    cached = range(2 * config.decoder_layers)
    past = [torch.zeros(1, config.heads, 0, config.width // config.heads) for _ in cached]
    memory_names = [*Memory._fields[:-1], *(f"layers{i}" for i in cached)]
    scored = Scores._fields if config.critic else Scores._fields[:-1]
    graphs = {
        ENCODER: _trace(_Encoder(network), inputs, Inputs._fields, memory_names),
        DECODER: _trace(
            _Decoder(network),
            [*steps, torch.zeros(2, 3, dtype=torch.bool), *memory, *past],
            [*Steps._fields, "ranks", *memory_names, *(f"past{i}" for i in cached)],
            [*(f"scored_{name}" for name in scored), *(f"cache{i}" for i in cached)],
        ),
    }
    return {name: _finished(graph, quantize) for name, graph in graphs.items()}


def _trace(
    module: nn.Module, arguments: list[Tensor], inputs: Sequence[str], outputs: Sequence[str]
) -> bytes:
    graph = io.BytesIO()
    axes = {n: {a: f"{n}_{a}" for a in _VARYING[n.rstrip("0123456789")]} for n in inputs}
    with warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore")
        # The newer exporter is ten times slower and fixes an LSTM's length.
        torch.onnx.export(
            module.eval(),
            tuple(arguments),
            graph,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes=axes,
            opset_version=_OPSET,
            dynamo=False,
        )
    return graph.getvalue()


def _finished(graph: bytes, quantize: bool) -> bytes:
    """Fold a graph's constants now, which halves the time that every process takes to load it."""
    import sscs_core.inference.onnx_backend  # noqa: F401  (turns the telemetry off first)

    # isort: split
    import onnx
    import onnxruntime

    with tempfile.TemporaryDirectory() as folder:
        options = onnxruntime.SessionOptions()
        # Higher levels write operators that suit only one processor, or one release.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = str(Path(folder, "folded.onnx"))
        source = _quantized(graph, Path(folder, "int8.onnx")) if quantize else graph
        onnxruntime.InferenceSession(source, options, ["CPUExecutionProvider"])
        model = onnx.load(options.optimized_model_filepath)
    # It lists every set of operators that this release knows.
    del model.opset_import[:]
    model.opset_import.add(domain="", version=_OPSET)
    return bytes(model.SerializeToString())


def _quantized(graph: bytes, path: Path) -> bytes:
    import onnx
    from onnxruntime.quantization import quantize_dynamic

    logging.disable(logging.WARNING)
    try:
        quantize_dynamic(
            onnx.load_from_string(graph),
            path,
            op_types_to_quantize=["MatMul", "Gather"],
            per_channel=True,
            reduce_range=True,  # 8-bit products overflow on x86 processors without VNNI
        )
    finally:
        logging.disable(logging.NOTSET)
    return path.read_bytes()
