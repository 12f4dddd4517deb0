"""What compressing each layer of any model would do to its flash and its head."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from helpers.decompression.runtime import codec
from helpers.decompression.runtime.network import SHARED_METADATA, Model, stored_size
from helpers.decompression.tflite_file.graph import LookupTable, Tensor
from helpers.kit import table
from helpers.kit.markup import Shown, paragraph, rich

WIDTHS = range(1, codec.MAX_BIT_WIDTH + 1)
OLDER_FORMAT = (
    "The compressed sizes are for the pull request's format. Today's tool writes a newer one, "
    "which takes more bytes for each layer and each channel, and can turn a small saving into a "
    "loss. `write_compressed` gives that file's true size."
)


def survey(model: Model) -> Shown:
    """The flash and the head if one layer at a time were compressed, at each width."""
    if not isinstance(model, Model):
        raise ValueError(
            f"survey needs a model, not a {type(model).__name__}: try survey(load_model(path))."
        )
    plan = model.plan()
    if plan.refusals:
        opening = (
            "TFLite Micro cannot run this model, so we give no head. It either refuses the file "
            "or, where nothing checks, computes wrong answers."
        )
        return _paragraphs([opening, *plan.refusals])
    lines = [f"As it is: {model.flash:,} bytes of flash and a head of {plan.head:,}."]
    if plan.notes:
        lines = [
            f"As it is: {model.flash:,} bytes of flash. The real head cannot be known. "
            f"{' '.join(plan.notes)} The rest needs {plan.head:,} bytes: measure the whole."
        ]
    filters = {
        n: w for n, w in model.filters.items() if w.channel_axis in (None, 0, len(w.shape) - 1)
    }
    constants = [t for t in model.graph.tensors if t.data is not None]
    total = _flash(constants) + model.graph.other_constants
    if not filters:
        lines.append(
            f"None of its {total:,} bytes of constants is a filter that this format can compress. "
            "That takes a dense layer or a convolution whose filter is a constant, and not int4."
        )
        return _paragraphs(lines)
    lines.append(
        f"The table leaves out {total - _flash(filters.values()):,} of the file's {total:,} bytes "
        "of constants: biases, and whatever else is not one of these filters. Each change in "
        "flash is for the whole file, with the tables and the note of what is compressed. That "
        f"note has {SHARED_METADATA} bytes that are paid only once, however many layers you choose."
    )
    lines.append(OLDER_FORMAT)
    header = ["Layer", "Filter bytes", "Known part of the head" if plan.notes else "Head"]
    header += ["Flash at 1 bit", *(f"{width} bits" for width in WIDTHS[1:])]
    summary, found = _paragraphs(lines), table(header, (_row(model, *f) for f in filters.items()))
    return Shown(f"{summary.text}\n{found.text}", summary.markup + found.markup)


def _row(model: Model, name: str, w: Tensor) -> list[str]:
    trials = [model.with_tensors({w: _sized_for(w, width)}) for width in WIDTHS]
    plan = trials[0].plan()
    head = "cannot run" if plan.refusals else f"{plan.head:,}"
    # If another tensor shares the filter's buffer, the plain bytes stay in the file for that one.
    others = [t for t in model.graph.tensors if t.data is not None and t is not w]
    kept = stored_size(w) if _flash([*others, w]) == _flash(others) else 0
    changes = [f"{trial.flash + kept - model.flash:+,}" for trial in trials]
    return [name, f"{stored_size(w):,}", head, *changes]


def _sized_for(w: Tensor, width: int) -> Tensor:
    """A stand-in with the sizes of the compressed filter, which do not depend on its values."""
    entries = codec.count_channels(w.shape, w.channel_axis) * 2**width
    return replace(w, lut=LookupTable(np.zeros(entries, w.type), width))


def _flash(constants: Iterable[Tensor]) -> int:
    """Equal constants may share a buffer. Each views the file to its end, so the length tells."""
    sizes = {
        len(t.data) if isinstance(t.data, memoryview) else t: stored_size(t) for t in constants
    }
    return sum(sizes.values())


def _paragraphs(lines: list[str]) -> Shown:
    return Shown("\n".join(lines), "".join(paragraph(rich(line)) for line in lines))
