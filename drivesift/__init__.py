"""Drivesift's Python API under the distribution's name. It has the same names as `scanner`."""

TYPE_CHECKING = False  # type checkers take it for true, and `typing` is slow to import

if TYPE_CHECKING:
    from scanner import *  # noqa: F403
else:  # a star import would load every module at once
    from scanner import __all__, __dir__, __getattr__  # noqa: F401
