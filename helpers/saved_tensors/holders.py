"""Who still holds each buffer when the forward pass of sum(tile(h)) is over."""

from typing import NamedTuple

from helpers.kit import draw
from helpers.saved_tensors.model.tensors import Buffer, DisposedError, Tensor
from helpers.saved_tensors.replay import Watched
from helpers.saved_tensors.timelines import VECTOR

FIRST_OPS = ("clone", "neg", "exp", "square")


class Holders(NamedTuple):
    drawing: draw.Drawing
    names: list[str]  # the live handles on the buffer that tile was given
    works: bool


def holders(first_op: str, version: str) -> Holders:
    """Differentiate sum(tile(h, [2])) on node, for h = first_op(x), and look between the passes."""
    tf = Watched(version, "node")
    x = tf.tensor(VECTOR)
    handles = {"x, the caller's": x}
    seen: list[tuple[draw.Drawing, list[str]]] = []

    def note_saves(op: str) -> None:
        for saved in tf.tape.saved if tf.tape else []:
            if saved not in handles.values():
                handles[f"saved by {op}"] = saved

    def f(x: Tensor) -> Tensor:
        h = handles["h"] = getattr(tf, first_op)(x)
        note_saves(first_op)
        y = tf.tile(h, [2])
        note_saves("tile")
        return tf.sum(y)

    def look(closed: str) -> None:
        if closed == "forward":
            live = {name: each for name, each in handles.items() if not each.disposed}
            names = [name for name, each in live.items() if each.buffer is handles["h"].buffer]
            seen.append((pointers(handles), names))

    tf.closed = look
    try:
        tf.grad(f)(x)
    except DisposedError:
        return Holders(*seen[0], works=False)
    return Holders(*seen[0], works=True)


def pointers(handles: dict[str, Tensor]) -> draw.Drawing:
    """Handles on the left, each with an arrow to its buffer on the right."""
    left: list[draw.Box | None] = []
    right: list[draw.Box | None] = []
    arrows = []
    for place, buffer in enumerate(dict.fromkeys(x.buffer for x in handles.values())):
        sharing = {name: x for name, x in handles.items() if x.buffer is buffer}
        right += [buffer_box(buffer, f"buffer {place}"), *[None] * (len(sharing) - 1)]
        for name, x in sharing.items():
            if x.disposed:
                left.append(draw.Box(f"{name} (dead)", "empty", name))
            else:
                left.append(draw.Box(name, "focus" if x.kept else "plain"))
            arrows.append((name, f"buffer {place}", "", "empty" if x.disposed else "plain"))
    return draw.boxes([left, right], arrows, headings=["Handles", "Buffers"], gap=50)


def buffer_box(buffer: Buffer, name: str) -> draw.Box:
    if buffer.freed:
        return draw.Box("freed\ncount 0", "bad", name)
    values = ", ".join(f"{value:.3g}" for value in buffer.values)
    return draw.Box(f"[{values}]\ncount {buffer.ref_count}", "blue", name)
