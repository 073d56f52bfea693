"""From a request to sentences: bundle, back ends, search and guard."""
