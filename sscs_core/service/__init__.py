"""What the commands and the language server do."""
