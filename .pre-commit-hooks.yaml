- id: sscs-check
  name: sscs check
  description: Report docstrings that contradict their code.
  entry: sscs check
  language: python
  files: (?i)\.(py|pyi|pyw|java|js|jsx|mjs|cjs|ts|tsx|mts|cts|go)$
  require_serial: true

- id: sscs-update
  name: sscs doc --update
  description: Add missing docstrings and mend stale ones.
  entry: sscs doc --update --write
  language: python
  files: (?i)\.(py|pyi|pyw|java|js|jsx|mjs|cjs|ts|tsx|mts|cts|go)$
  require_serial: true
