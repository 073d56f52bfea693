"""A network's weights in a bundle."""

import safetensors.torch

from sscs_core.inference.bundle import WEIGHTS, Bundle
from sscs_core.model.network import Network
from sscs_core.records import SscsError


def load_network(bundle: Bundle) -> Network:
    """Build a bundle's network, in float32 on the CPU."""
    network = Network(bundle.config, bundle.vocabulary)
    # A recipe may give a critic to a model that has none yet.
    untrained = network.critic.state_dict(prefix="critic.") if network.critic else {}
    try:
        network.load_state_dict(untrained | safetensors.torch.load(bundle.read(WEIGHTS)))
    except RuntimeError as error:
        raise SscsError(f"{bundle.folder}: its weights do not fit this config") from error
    return network


def dump_weights(network: Network) -> bytes:
    """Serialise the weights in half precision."""
    return safetensors.torch.save({k: v.half().cpu() for k, v in network.state_dict().items()})
