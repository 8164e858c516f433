from importlib.util import find_spec

from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

collect_ignore = ["dbs/index/migrations"]  # only Alembic can import these
if not find_spec("torch"):
    collect_ignore += ["matchers/training", "tests/matchers/training"]
