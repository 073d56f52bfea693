"""Every feature timed through the CLI and the server, beside its peer."""
