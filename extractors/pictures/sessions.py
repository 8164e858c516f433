"""Loads networks into onnxruntime, and rewrites PaddleOCR's so that they run faster."""

import os
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import cv2
import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import GraphProto, NodeProto
from onnx.helper import make_node
from onnx.numpy_helper import from_array, to_array

NEGLIGIBLE_WEIGHT = 1e-15
MIN_QUANTISED_WEIGHTS = 15_000  # in a layer; a smaller one gains nothing
MAX_INTEGER_WEIGHT = 63  # with 127, sums overflow on processors that lack VNNI

Weights = dict[str, NDArray[Any]]


def open_session(model: bytes) -> Any:
    """One that runs on one thread, as OpenCV then does, and sends nothing."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, when onnxruntime is imported
    import onnxruntime

    cv2.setNumThreads(1)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # the cores are shared out between files
    options.log_severity_level = 4  # errors are raised, and need not be printed too
    options.enable_mem_pattern = False  # no two inputs have the same size
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])


@cache
def paddle_session(network: str, *, with_integers: bool) -> Any:
    """One for PaddleOCR's "det" or "rec" network, whose files come with RapidOCR."""
    path = files("rapidocr") / "models" / f"PP-OCRv6_{network}_small.onnx"
    model = onnx.load_from_string(path.read_bytes())
    model.opset_import.add(domain="com.microsoft", version=1)
    _rewrite(model.graph, with_integers)
    return open_session(model.SerializeToString())


def _rewrite(graph: GraphProto, with_integers: bool) -> None:
    """Zeroes the denormal weights, each of which stalls an Intel processor, and may quantise."""

    stored = ((each.name, to_array(each)) for each in graph.initializer)
    weights = {name: np.where(abs(each) < NEGLIGIBLE_WEIGHT, 0, each) for name, each in stored}
    nodes = list(_quantised(graph.node, weights) if with_integers else graph.node)
    graph.ClearField("node")
    graph.node.extend(nodes)
    graph.ClearField("initializer")
    graph.initializer.extend(from_array(each, name) for name, each in weights.items())


def _quantised(nodes: Sequence[NodeProto], weights: Weights) -> Iterator[NodeProto]:
    """The nodes, with each large dense layer in eight-bit integers. It changes `weights` to match.

    Most such layers are 1 x 1 convolutions. They become matrix products here, because
    onnxruntime's own quantiser keeps them as convolutions, which are then five times slower.
    """

    additions = {node.input[0]: node for node in nodes if node.op_type == "Add"}
    replaced = set()
    for node in nodes:
        addition = additions.get(node.output[0])
        if not (addition and _is_large_and_dense(node, weights) and addition.input[1] in weights):
            if node.output[0] not in replaced:
                yield node
            continue
        (source, name), bias, (target,) = node.input, addition.input[1], addition.output
        replaced.add(target)
        matrix = weights[name][:, :, 0, 0].T if node.op_type == "Conv" else weights[name]
        scales = abs(matrix).max(axis=0) / MAX_INTEGER_WEIGHT + NEGLIGIBLE_WEIGHT
        weights[name], weights[f"{name} scales"] = np.rint(matrix / scales).astype(np.int8), scales
        weights[bias] = weights[bias].ravel()
        there, back = ((0, 2, 3, 1), (0, 3, 1, 2)) if node.op_type == "Conv" else [(0, 1, 2)] * 2
        inputs = [f"{name} in", name, f"{name} scales", "", bias]
        yield make_node("Transpose", [source], [f"{name} in"], perm=there)
        yield make_node("DynamicQuantizeMatMul", inputs, [f"{name} out"], domain="com.microsoft")
        yield make_node("Transpose", [f"{name} out"], [target], perm=back)


def _is_large_and_dense(node: NodeProto, weights: Weights) -> bool:
    own = weights.get(node.input[1]) if node.op_type in ("Conv", "MatMul") else None
    return own is not None and own.size >= MIN_QUANTISED_WEIGHTS and own.shape[2:] in ((), (1, 1))
