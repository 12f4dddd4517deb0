"""Run the programs that were recorded on the real tfjs, and report in the recording's form."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from helpers import recorded
from helpers.saved_tensors.model.engine import Engine, Memory
from helpers.saved_tensors.model.tensors import DisposedError, Tensor

Step = dict[str, Any]


@cache
def recording() -> dict[str, Any]:
    """What the real tfjs and PyTorch did. Its "method" says how that was recorded."""
    return recorded.recording("saved_tensors")


class Watched(Engine):
    """An engine that calls `closed` with the name of each scope that has just closed."""

    closed: Callable[[str], None] = staticmethod(lambda name: None)

    def tidy(tf, name: str | Callable[[], Any], fn: Callable[[], Any] | None = None) -> Any:
        result = super().tidy(name, fn)
        tf.closed(name if isinstance(name, str) else "tidy")
        return result


class Run(NamedTuple):
    trace: list[tuple[str, Memory]]  # the counters after each step, up to any failure
    reads: dict[str, list[float]]
    error: Exception | None


def replay(steps: list[Step], version: str, backend: str) -> Run:
    """What our model does on a recorded program."""
    tf = Watched(version, backend)
    names: dict[str, Tensor] = {}
    trace: list[tuple[str, Memory]] = []
    reads: dict[str, list[float]] = {}

    def note(label: str) -> None:
        trace.append((label, tf.memory()))

    def body(step: Step) -> Any:
        for inner in step["body"]:
            run(inner)
        return names.get(step.get("returns", ""))

    def run(step: Step) -> None:
        match step["do"]:
            case "tensor":
                names[step["out"]] = tf.tensor(step["values"])
                note(step["out"])
            case "op":
                method = getattr(tf, re.sub("[A-Z]", r"_\g<0>", step["op"]).lower())
                names[step["out"]] = method(*map(names.get, step["in"]), *step.get("args", []))
                note(step["out"])
            case "tidy":
                tf.tidy(lambda: body(step))
                note("tidy done")
            case "grad":
                names[step["out"]] = tf.grad(lambda x: body(step))(names[step["wrt"]])
                note("grad done")
            case "keep":
                tf.keep(names[step["in"]])
                note(f"keep {step['in']}")
            case "dispose":
                names[step["in"]].dispose()
                note(f"dispose {step['in']}")
            case "read":
                reads[step["in"]] = names[step["in"]].numpy().astype(float).ravel().tolist()
            case other:
                raise KeyError(f"A recorded program has no step called {other!r}.")

    tf.closed = lambda name: note("forward done") if name == "forward" else None
    try:
        for step in steps:
            run(step)
    except (DisposedError, ValueError) as error:
        return Run(trace, reads, error)
    return Run(trace, reads, None)
