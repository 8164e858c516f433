import os
import signal
import sys
from importlib.util import find_spec

from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

os.environ.setdefault("OMP_NUM_THREADS", "1")  # the cores are shared out between test files
os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"  # never the user's own
# Or each of the many processes that tests start would compile all that it imports.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

# A shell starts background jobs with Ctrl-C ignored, and the tests of Ctrl-C would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

collect_ignore = ["dbs/index/migrations"]  # only Alembic can import these
if sys.platform != "win32":
    collect_ignore += ["dbs/private_files/windows.py", "tests/windows"]
if sys.platform != "linux":
    collect_ignore += ["scanner/remediation/local.py", "tests/scanner/remediation"]
if not find_spec("torch"):
    collect_ignore += [
        "matchers/tagger/hugging_face.py",
        "matchers/training",
        "tests/matchers/training",
    ]
