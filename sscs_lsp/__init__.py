"""The language server: a thin caller of sscs_core.service."""
