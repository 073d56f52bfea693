"""Tests the paper's claims. docs/paper.md is the manual."""
