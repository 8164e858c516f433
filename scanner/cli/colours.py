"""Prints coloured output, where the terminal supports it."""

from rich.console import Console

LEVEL_STYLES = {"high": "bold red", "medium": "bold yellow", "low": "green", "none": "dim"}


class Output(Console):
    def __init__(self) -> None:
        super().__init__(soft_wrap=True)

    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # rich would exit with 1, which is the status of --fail-on
