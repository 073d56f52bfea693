"""What an editor needs beyond the CLI: work that runs beside typing and gives way to it."""
