#!/bin/sh
# Installs sscs as a user would, in a new environment outside the checkout, and uses it there.
# Usage: tests/install/run.sh [wheel|sdist|git]   (TARGET_PYTHON picks the Python to install on)
set -eu
repository=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

case ${1:-wheel} in
git) package="git+file://$repository" ;;
wheel | sdist)
    python -m build "--${1:-wheel}" --outdir dist "$repository" >/dev/null
    package=$(echo dist/*)
    ;;
*) echo "usage: $0 [wheel|sdist|git]" >&2 && exit 2 ;;
esac
"${TARGET_PYTHON:-python}" -m venv env
env/bin/pip install --quiet "$package" pytest pytest-asyncio
env/bin/python -c "import importlib.util as u; assert not u.find_spec('torch'), 'torch came too'"

cp "$repository/examples/inventory.py" "$repository/tests/lsp_client.py" .
cp "$repository/tests/lsp/test_end_to_end.py" .
env/bin/sscs summarize inventory.py
env/bin/sscs doc --write inventory.py
env/bin/sscs check inventory.py
env/bin/pytest -q -o asyncio_mode=auto -o asyncio_default_fixture_loop_scope=function
