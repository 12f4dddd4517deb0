"""A table of what an operator builds, keeps or leaves stale, call by call."""

from collections.abc import Mapping

from helpers.arrays import Array
from helpers.group_conv import ConvOpNative, outcome
from helpers.group_conv.inspection import DESCRIPTORS, rebuilt
from helpers.group_conv.model.base import ConvOp
from helpers.kit import draw

STATES = {"built": "blue", "kept": "plain", "stale": "bad", "right": "good"}


def lifetimes(
    op: ConvOp, inputs: Mapping[str, Array], order: str, w: Array, with_search: bool = True
) -> tuple[draw.Drawing, list[str]]:
    """A table of what each call built, kept or left stale, and the calls' outcomes."""
    names = [f"{name} descriptor" for name in DESCRIPTORS]
    if with_search:
        names += ["workspace", "algorithm"]
    columns, results = [], []
    for letter in order:
        states, result = _watch(op, inputs[letter], w)
        columns.append([*states[: len(names)], "error" if ":" in result else result.split()[0]])
        results.append(result if ":" in result else f"{result}.")
    rows = list(zip(*columns))
    table = draw.grid(
        rows,
        rows=[*names, "result"],
        columns=[f"call {i}: {letter}" for i, letter in enumerate(order, 1)],
        tone=lambda i, j: STATES.get(rows[i][j], "bad"),
        min_width=84,
    )
    return table, results


def _watch(op: ConvOp, x: Array, w: Array) -> tuple[list[str], str]:
    """The state of each stored value after one call, judged against a fresh operator's."""
    old, workspace, searches = op.descriptors, op.workspace, op.miopen.calls["find_algorithm"]
    result = outcome(op, x, w)
    fresh = ConvOpNative(op.group, stride=op.stride, pad=op.pad)
    fresh.set_up(x, w)
    built = [name in rebuilt(old, op.descriptors) for name in DESCRIPTORS]
    built += [op.workspace is not workspace, op.miopen.calls["find_algorithm"] > searches]
    sound = [mine == right for mine, right in zip(op.descriptors, fresh.descriptors)]
    sound.append(getattr(op.workspace, "nbytes", 0) >= getattr(fresh.workspace, "nbytes", 0))
    sound.append(op.miopen.has_program(op.algorithm, fresh.descriptors))
    states = ["stale" if not ok else "built" if new else "kept" for ok, new in zip(sound, built)]
    return states, result
