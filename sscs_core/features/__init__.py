"""The one featurizer: a definition to nodes, edges, lines and arrays."""
