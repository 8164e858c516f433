"""Sets Drivesift up in `.venv` beside this file, with nothing but Python, and runs it.

python run.py scan examples/drive    or any other drivesift command
python run.py test                   the tests; further arguments go to pytest
"""

import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent
ENVIRONMENT = CHECKOUT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)


def install(extras: str) -> None:
    """Install the checkout, unless that was done here for today's dependencies."""
    wanted = f"{CHECKOUT}{extras}"
    state = hashlib.sha256(wanted.encode() + (CHECKOUT / "pyproject.toml").read_bytes())
    receipt = ENVIRONMENT / f"installed-{state.hexdigest()[:16]}"
    if receipt.exists():
        return
    print(f"Installing into {ENVIRONMENT} ...", file=sys.stderr)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    # On an older system the newest release of a library may have no wheel, and need a compiler.
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--prefer-binary", "--editable", wanted]
    if subprocess.call(pip, stdout=sys.stderr):
        sys.exit("The installation failed: see pip's message above.")
    receipt.touch()


def main(arguments: list[str]) -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("Drivesift needs Python 3.11 or later.")
    if arguments[:1] == ["test"]:
        install("[test]")
        pytest = [str(PYTHON), "-m", "pytest", "--numprocesses=auto", "--dist=loadfile"]
        return subprocess.call([*pytest, *arguments[1:]], cwd=CHECKOUT)
    install("[all]")
    command = subprocess.Popen([str(PYTHON.with_name("drivesift")), *arguments])
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the command itself
    return command.wait()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
