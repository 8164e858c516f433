"""onnxruntime, as this product runs it: on one thread, and sending nothing."""

import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, when the library is imported


def open_session(path: Path) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # the cores are shared out between files
    options.log_severity_level = 4  # errors are raised, and need not be printed too
    options.enable_mem_pattern = False  # no two windows have the same size
    return onnxruntime.InferenceSession(path.read_bytes(), options, ["CPUExecutionProvider"])


def quantise(path: Path, operators: list[str]) -> None:
    """Turn the weights of some operators into eight-bit integers."""
    from onnxruntime.quantization import quantize_dynamic

    # With the full range, sums overflow on processors that lack VNNI.
    with _without_advice():
        quantize_dynamic(path, path, operators, per_channel=True, reduce_range=True)


def quantise_statically(path: Path, operators: list[str], samples: Iterable[object]) -> None:
    """Compute in eight bits too, at scales that are fixed by sample inputs and not by a batch."""
    from onnxruntime.quantization import QuantType, quantize_static

    with _without_advice():
        quantize_static(
            path,
            path,
            SimpleNamespace(get_next=partial(next, iter(samples), None)),
            op_types_to_quantize=operators,
            per_channel=True,
            reduce_range=True,
            activation_type=QuantType.QUInt8,
        )


@contextmanager
def _without_advice() -> Iterator[None]:
    """Silence the library's advice on preparing graphs, which ours do not need."""
    logging.disable(logging.WARNING)
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)
