"""The structure-and-sequence network, in torch."""
