"""Run SSCS in a real editor, from a newly built wheel: `python3 editors/e2e/run.py EDITOR`.

The editor comes from conda-forge by way of micromamba, and is kept under --tools.
"""

import argparse
import ast
import os
import pty
import select
import shutil
import subprocess
import sys
import tempfile
import termios
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
EDITORS = HERE.parent
REPOSITORY = EDITORS.parent
PATIENCE = 180
PACKAGES = {"neovim": "nvim", "helix": "helix", "emacs": "emacs", "vscode": "code-server"}

# The emoji puts a column's count in each position encoding to the test.
SAMPLE = """\
def total_price(items, currency="💶"):  # 🛒
    if not items:
        raise ValueError("the cart is empty")
    return sum(item.price for item in items)
"""


def run(*command, **how):
    subprocess.run([str(part) for part in command], check=True, **how)


def need(program, advice):
    if not shutil.which(program):
        sys.exit(f"{program} was not found: {advice}")


def install_editor(package, tools):
    prefix = tools / package
    if not (prefix / "bin").is_dir():
        need("micromamba", "see https://mamba.readthedocs.io")
        run("micromamba", "create", "-q", "-y", "-p", prefix, "-c", "conda-forge", package)
    return prefix


def install_server(scratch):
    environment = scratch / "venv"
    run(sys.executable, "-m", "venv", environment)
    pip = (environment / "bin" / "pip", "-q", "--disable-pip-version-check")
    run(*pip, "wheel", "--no-deps", "-w", scratch, REPOSITORY)
    run(*pip, "install", *scratch.glob("*.whl"))
    return environment


def build_extension():
    need("npm", "install Node.js 20 or later")
    if not shutil.which("chromium"):
        need("apt-get", "install Chromium, as `chromium` on PATH")
        sudo = () if os.geteuid() == 0 else ("sudo",)
        run(*sudo, "apt-get", "-qq", "update")
        run(*sudo, "apt-get", "-qq", "install", "chromium")
    run("npm", "run", "package", cwd=EDITORS / "vscode")


def neovim(sample, env):
    setup, driver = EDITORS / "neovim" / "sscs.lua", HERE / "neovim.lua"
    run("nvim", "--headless", "-u", setup, sample, "-S", driver, env=env, timeout=PATIENCE)


def emacs(sample, env):
    setup, driver = EDITORS / "emacs" / "sscs.el", HERE / "emacs.el"
    run("emacs", "--batch", "-l", setup, sample, "-l", driver, env=env, timeout=PATIENCE)


def helix(sample, env):
    shutil.copytree(EDITORS / "helix", Path(env["XDG_CONFIG_HOME"], "helix"))
    terminal, seat = pty.openpty()
    termios.tcsetwinsize(seat, (40, 120))
    streams = {"stdin": seat, "stdout": seat, "stderr": seat}
    env = env | {"TERM": "xterm-256color"}
    editor = subprocess.Popen(["hx", sample], cwd=sample.parent, env=env, **streams)

    def press(keys, until, again=b""):
        """Type, and read the screen until it shows a word."""
        screen, deadline = b"", time.monotonic() + PATIENCE
        os.write(terminal, keys)
        while until not in screen:
            if time.monotonic() > deadline:
                sys.exit(f"Helix never showed {until!r}")
            if select.select([terminal], [], [], 2)[0]:
                screen += os.read(terminal, 1 << 16)
            else:
                os.write(terminal, again)

    try:
        press(b"", until=b"total_price")
        press(b"6l", until=b"SSCS", again=b" k")
        press(b" a", until=b"docstring")
        press(b"\r", until=b"Raises")
        press(b":write\r", until=b"written")
    finally:
        editor.kill()
        editor.wait()


def check(text):
    function = ast.parse(text).body[0]
    doc = ast.get_docstring(function) or ""
    del function.body[0]
    is_whole = all(part in doc for part in ("items", "currency", "Returns", "ValueError"))
    if not is_whole or ast.dump(function) != ast.dump(ast.parse(SAMPLE).body[0]):
        sys.exit(f"wrong result:\n{text}")
    print(f"\n{text}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("editors", nargs="+", choices=PACKAGES)
    parser.add_argument("--tools", type=Path, default=REPOSITORY / "build" / "editors")
    parser.add_argument("--picture", type=Path, default=REPOSITORY / "docs/images/vscode.png")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        server = install_server(Path(scratch))
        for name in arguments.editors:
            prefix = install_editor(PACKAGES[name], arguments.tools.resolve())
            home = Path(scratch, name)
            (home / "shop" / ".git").mkdir(parents=True)
            programs = home / ".local" / "bin"  # where pipx would put it
            programs.mkdir(parents=True)
            (programs / "sscs-lsp").symlink_to(server / "bin" / "sscs-lsp")
            env = {key: value for key, value in os.environ.items() if not key.startswith("XDG_")}
            env["PATH"] = os.pathsep.join([str(programs), f"{prefix}/bin", env["PATH"]])
            env |= {"HOME": str(home), "XDG_CONFIG_HOME": str(home / ".config"), "LANG": "C.UTF-8"}
            if name == "vscode":
                build_extension()
                driver = EDITORS / "vscode" / "e2e" / "run.mjs"
                run("node", driver, prefix, home / "shop", arguments.picture.resolve(), env=env)
            else:
                sample = home / "shop" / "cart.py"
                sample.write_text(SAMPLE, "utf-8")
                {"neovim": neovim, "helix": helix, "emacs": emacs}[name](sample, env)
                check(sample.read_text("utf-8"))
            print(f"{name}: passed")


if __name__ == "__main__":
    main()
