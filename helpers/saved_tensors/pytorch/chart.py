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
        name, times = (like.name, f"{len(group)} × ") if group[1:] else (group[0].name, "")
        name = name if len(name) <= 40 else f"{name[:18]}…{name[-21:]}"
        label = f"{name}: {times}{list(like.shape)} {like.dtype}"
        label = label if i < MAX_BARS else "all the smaller ones"
        sizes[label] = sizes.get(label, 0) + like.bytes * len(group)
    return sizes


def chart(
    plain: Sequence[Kept], checkpointed: Sequence[Kept], blocks: int, first: str = ""
) -> Figure:
    """Each kind of buffer, and then the effect of checkpoints. `first` names the first block."""
    if not plain:
        return Figure(
            draw.note("Nothing is saved."),
            "PyTorch keeps 0 bytes for this backward pass, so a checkpoint has nothing to free. "
            "Either its ops need only shapes, or no weight or input has `requires_grad=True`.",
        )
    kinds = {kind: rows([each for each in plain if each.kind == kind]) for kind in KINDS}
    before, after = total(plain, "activation"), total(checkpointed, "activation")
    where = f"each of {blocks} blocks" if blocks > 1 else first if blocks else "all of it"
    effect = {"as it is": before, f"with a checkpoint round {where}": after}
    panels = [(sizes, *KINDS[kind]) for kind, sizes in kinds.items() if sizes]
    most = max(size for sizes in kinds.values() for size in sizes.values())
    panels.append((effect, "All activations together, on a scale of their own", "good"))
    widest = max(text_width(label) for sizes, _, _ in panels for label in sizes)
    drawings = []
    for sizes, title, tone in panels:
        scale = 0 if sizes is effect else most
        bars = draw.bars(sizes, unit="bytes", tone=tone, maximum=scale, length=220)
        indent = draw.Drawing(widest - max(map(text_width, sizes)), 0, "")  # lines up the axes
        drawings.append(draw.titled(title, draw.row(indent, bars, gap=0)))
    if after >= before:
        outcome = "so it would not help"
    elif blocks:
        outcome = "and backward would remake the rest one block's worth at a time"
    else:
        outcome = "and backward would remake the rest all at once, so the peak is no lower"
    return Figure(
        draw.column(*drawings),
        f"PyTorch keeps {before:,} bytes of activations for the backward pass, besides "
        f"{total(plain, 'input'):,} of inputs and {total(plain, 'weight'):,} of weights. Shared "
        f"storage counts once. A checkpoint round {where} would keep {after:,} bytes of "
        f"activations, {outcome}.",
    )
