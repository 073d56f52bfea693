"""Fuzz targets. Each has `run(data)`, which raises on a fault, and `SEEDS` to start from."""
