"""Opens a bundle for serving."""

from sscs_core.inference.bundle import Bundle
from sscs_core.inference.onnx_backend import OnnxBackend
from sscs_core.inference.writer import Writer


def open_writer(bundle: Bundle) -> Writer:
    """Load a bundle on the CPU back end."""
    return Writer(OnnxBackend(bundle), bundle.config, bundle.vocabulary)
