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
from tempfile import TemporaryDirectory

CHECKOUT = Path(__file__).resolve().parent
ENVIRONMENT = CHECKOUT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PIP = [str(PYTHON), "-m", "pip"]
OLDEST_PYTHON = (3, 11)
URL_EXTRAS = ("smb", "s3")  # each is installed when a URL with its name is first given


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
    pip = [*PIP, "install", "--quiet", "--no-compile", "--prefer-binary", "--editable", wanted]
    if not install_with_uv(wanted) and subprocess.call(pip, stdout=sys.stderr):
        sys.exit("The installation failed: see pip's message above.")
    receipt.touch()


def install_with_uv(wanted: str) -> bool:
    """Tell whether uv did it. It is several times faster than pip, but ignores pip's settings."""
    if b".index-url=" in subprocess.check_output([*PIP, "config", "list"]):
        return False
    with TemporaryDirectory(dir=ENVIRONMENT) as folder:
        uv = [f"{folder}/bin/uv", "pip", "install", "--no-cache", "--python", str(PYTHON)]
        steps = [[*PIP, "install", "--target", folder, "uv"], [*uv, "--editable", wanted]]
        results = (subprocess.run(step, capture_output=True) for step in steps)
        return all(result.returncode == 0 for result in results)


def main(arguments: list[str]) -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("Drivesift needs Python 3.11 or later.")
    # Libraries are compiled as they are first used, which must not be repeated at every start.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    if arguments[:1] == ["test"]:
        install("[test]")
        pytest = [str(PYTHON), "-m", "pytest", "--numprocesses=auto", "--dist=loadfile"]
        return subprocess.call([*pytest, *arguments[1:]], cwd=CHECKOUT)
    install("[all]")
    for scheme in URL_EXTRAS:
        if any(f"{scheme}://" in argument.lower() for argument in arguments):
            install(f"[{scheme}]")
    command = subprocess.Popen([str(PYTHON.with_name("drivesift")), *arguments])
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the command itself
    return command.wait()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
