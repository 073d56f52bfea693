"""Settings, files and documented examples of a project."""
