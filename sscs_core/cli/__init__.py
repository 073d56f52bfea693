"""The sscs and sscs-train commands."""
