"""Opens a bundle for serving."""

from sscs_core.inference.bundle import Bundle
from sscs_core.inference.onnx_backend import OnnxBackend
from sscs_core.inference.writer import Writer


def open_writer(bundle: Bundle, threads: int = 1) -> Writer:
    """Load a bundle on the CPU back end."""
    backend = OnnxBackend(bundle, threads)
    return Writer(backend, bundle.config, bundle.vocabulary, bundle.calibration)
