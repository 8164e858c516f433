"""onnxruntime, as this product runs it: on one thread, and sending nothing."""

import os
from pathlib import Path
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
    quantize_dynamic(path, path, operators, per_channel=True, reduce_range=True)
