"""One folder a language: definitions, facts, data flow and placement."""
