"""The buffers that PyTorch keeps, as bars."""

import re
from collections.abc import Sequence

from helpers.kit import Figure, draw
from helpers.kit.draw.shapes import text_width
from helpers.saved_tensors.pytorch.saved import Kept

MAX_BARS = 40  # for each kind
KINDS = {
    "activation": ("Activations: made by the forward pass", "focus"),
    "input": ("Inputs: the caller has these anyway", "blue"),
    "weight": ("Weights and other outside tensors: alive anyway", "plain"),
}
NOTHING = (
    "PyTorch keeps 0 bytes for this backward pass, so a checkpoint has nothing to free. That "
    "happens when the ops need only shapes, when no weight or input has `requires_grad=True`, and "
    "when the result has no gradient, as under `no_grad` or after `.item()`."
)


def total(buffers: Sequence[Kept], kind: str) -> int:
    return sum(each.bytes for each in buffers if each.kind == kind)


def rows(buffers: Sequence[Kept]) -> dict[str, int]:
    """Bytes by label, largest first. Buffers that differ only in a layer's number share a row."""
    groups: dict[Kept, list[Kept]] = {}
    for each in buffers:
        pattern = re.sub(r"(?<!\w)\d+(?=\.)", "*", each.name)
        groups.setdefault(each._replace(name=pattern), []).append(each)
    sizes: dict[str, int] = {}
    ranked = sorted(groups.items(), key=lambda item: -item[0].bytes * len(item[1]))
    for i, (like, group) in enumerate(ranked):
        label = label_for(like, group) if i < MAX_BARS else "all the smaller ones"
        sizes[label] = sizes.get(label, 0) + like.bytes * len(group)
    return sizes


def label_for(like: Kept, group: Sequence[Kept]) -> str:
    name, times = group[0].name, ""
    if len(group) > 1:
        name, times = like.name, f"{len(group)} × "
    if len(name) > 40:
        name = f"{name[:18]}…{name[-21:]}"
    if not like.dtype:  # only its size is known
        return name
    return f"{name}: {times}{list(like.shape)} {like.dtype}"


def chart(
    plain: Sequence[Kept], checkpointed: Sequence[Kept], blocks: int, first: str = ""
) -> Figure:
    """Each kind of buffer, and then the effect of checkpoints. `first` names the first block."""
    if not plain:
        return chart_alone(plain, "")
    before, after = total(plain, "activation"), total(checkpointed, "activation")
    where = {0: "all of it", 1: first}.get(blocks, f"each of {blocks} blocks")
    if after >= before:
        outcome = "so it would not help. Checkpoints round other parts were not tried"
    elif blocks:
        outcome = "and backward would remake the rest one block's worth at a time"
    else:
        outcome = (
            "but backward would remake the rest all at once. `saved_by` found no blocks, so it "
            "cannot tell what checkpoints round smaller parts would free"
        )
    effect = {"as it is": before, f"with a checkpoint round {where}": after}
    return Figure(
        panels(plain, effect),
        f"{totals(plain)} A checkpoint round {where} would keep {after:,} bytes of activations, "
        f"{outcome}.",
    )


def chart_alone(plain: Sequence[Kept], reason: str, at_least: bool = False) -> Figure:
    """Each kind of buffer, with the reason why there is no figure for checkpoints."""
    if plain:
        return Figure(panels(plain, {}), f"{totals(plain, at_least)} {reason}")
    if at_least:
        return Figure(draw.note("What is saved could not be seen."), reason)
    return Figure(draw.note("Nothing is saved."), NOTHING)


def totals(plain: Sequence[Kept], at_least: bool = False) -> str:
    activations, inputs, weights = (total(plain, kind) for kind in KINDS)
    verb = "keeps at least" if at_least else "keeps"
    return (
        f"PyTorch {verb} {activations:,} bytes of activations for the backward pass, besides "
        f"{inputs:,} of inputs and {weights:,} of weights and other outside tensors. Shared "
        "storage counts once."
    )


def panels(plain: Sequence[Kept], effect: dict[str, int]) -> draw.Drawing:
    """A panel of bars for each kind, all on one scale, and then one for `effect`."""
    kinds = {kind: rows([each for each in plain if each.kind == kind]) for kind in KINDS}
    most = max(size for sizes in kinds.values() for size in sizes.values())
    listed = [(sizes, *KINDS[kind], most) for kind, sizes in kinds.items() if sizes]
    if effect:
        listed.append((effect, "All activations together, on a scale of their own", "good", 0))
    widest = max(text_width(label) for sizes, *_ in listed for label in sizes)
    drawings = []
    for sizes, title, tone, scale in listed:
        bars = draw.bars(sizes, unit="bytes", tone=tone, maximum=scale, length=220)
        indent = draw.Drawing(widest - max(map(text_width, sizes)), 0, "")  # lines up the axes
        drawings.append(draw.titled(title, draw.row(indent, bars, gap=0)))
    return draw.column(*drawings)
