"""The figures and tables of lesson 5."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from helpers import recorded
from helpers.aliases import forward
from helpers.digits import load_digits
from helpers.kit import Figure, Shown, draw, table
from helpers.kit.markup import card, rich
from helpers.saved_tensors import Engine
from helpers.saved_tensors.checks import require_function
from helpers.saved_tensors.holders import holders
from helpers.saved_tensors.measure import Lifetimes, between_passes
from helpers.saved_tensors.model.engine import Memory
from helpers.saved_tensors.model.tensors import Tensor
from helpers.saved_tensors.pytorch.chart import chart
from helpers.saved_tensors.pytorch.report import report
from helpers.saved_tensors.pytorch.saved import Kept
from helpers.saved_tensors.replay import Run, recording, replay
from helpers.saved_tensors.timelines import PROGRAMS, life

__getattr__ = forward(__name__)

INSTALL = (
    "To measure a model yourself, run `%pip install torch` in a cell and restart the kernel. "
    "That needs the laptop edition: PyTorch does not run in a browser."
)
# Read from the source of tfjs 1.0.2 and 4.22.0.
TFJS_SAVES = {
    "add": ("shape", "input"),
    "mul": ("input", "input"),
    "sin": ("input", "input"),
    "square": ("input", "input"),
    "exp": ("output", "output"),
    "relu": ("input", "input"),
    "sum": ("shape", "input"),
    "tile": ("input", "input"),
}


def two_passes() -> Figure:
    """Values going forward through square and neg, and gradients coming back."""
    x = np.array([1, 2, 3])
    h, dy = x * x, np.ones_like(x)
    values = {"x": x, "h": h, "y": -h, "dx": -dy * 2 * x, "dh": -dy, "dy": dy}
    box = {
        name: draw.Box(f"{name} = {v.tolist()}", "good" if name[0] == "d" else "blue", name)
        for name, v in values.items()
    }
    tape = draw.Box("the tape remembers x", "focus", "tape")
    arrows = [
        ("x", "h", "square"),
        ("h", "y", "neg"),
        ("y", "dy", "start from ones"),
        ("dy", "dh", "-dy"),
        ("dh", "dx", "dh * 2 * x"),
        ("x", "tape", "", "focus"),
        ("tape", "dx", "", "focus"),
    ]
    columns = [[box[name], tape if name == "x" else None, box["d" + name]] for name in "xhy"]
    drawing = draw.boxes(columns, arrows)
    return Figure(
        drawing._replace(width=drawing.width + 50),  # for the label of the last arrow
        f"Values go to the right, from x = {x.tolist()}. Gradients come back to the left, and end "
        f"as dx = {values['dx'].tolist()}. The first op's gradient runs last, and still needs x.",
    )


def pytorch_saves(name: str) -> str:
    seen = recording()["pytorch"]["ops"][name]
    if seen["saved"]:
        return "output" if seen["saved"] == ["output"] else "input"
    return "shape" if "self_sym_sizes" in seen["fields"] else "nothing"


def what_is_saved() -> Shown:
    rows = [(f"`{name}`", *tfjs, pytorch_saves(name)) for name, tfjs in TFJS_SAVES.items()]
    return table(["Op", "tfjs 1.0.2, with the fix", "tfjs 4.22.0", "PyTorch 2.13"], rows)


def cause() -> Figure:
    """The first cell's gradient, before and after scopes began to free while recording."""
    old, new = (Lifetimes(v, "node", *PROGRAMS["tile(neg(x))"]) for v in ("1.0.1", "before"))
    return Figure(
        draw.column(life(old, "Free nothing (1.0.1)"), life(new, "Free what is not saved")),
        "Each bar is the life of one buffer in the first cell, on node. In the lower picture, the "
        "output of `neg` is freed before the gradient of `tile` asks for it.",
    )


def symptom() -> Figure:
    """The first cell's values, and what comes of its gradient on each backend."""
    program, values = PROGRAMS["tile(neg(x))"]
    x = np.array(values)
    y = np.tile(-x, 2)
    steps = {"x": x, "h": -x, "y": y, "loss": y.sum()}
    chain = [[draw.Box(f"{name}\n{v.tolist()}", "blue")] for name, v in steps.items()]
    forward = draw.boxes(chain, [("x", "h", "neg"), ("h", "y", "tile"), ("y", "loss", "sum")])
    ends, told = [], []
    for backend in ("cpu", "node"):
        dx = Lifetimes("before", backend, program, values).result
        words = str(dx.numpy().astype(int).tolist()) if dx else "a crash"
        ends.append([draw.Box(f"on {backend}: {words}", "good" if dx else "bad")])
        told.append(f"{words} on {backend}")
    return Figure(
        draw.column(
            draw.titled("Working out the loss", forward),
            draw.titled("Asking for the gradient of x", draw.boxes(ends, gap=20)),
        ),
        f"Both backends work out the loss, {y.sum()}. Asking for its gradient gives {told[0]}, "
        f"and {told[1]}.",
    )


def crash() -> Figure:
    """The life of each buffer in the first cell, up to the crash."""
    return Figure(
        life(Lifetimes("before", "node", *PROGRAMS["tile(neg(x))"])),
        "The first cell, on node. Each row is one buffer, and each column shows who holds it at "
        "the end of that step. The output of `neg` is freed when the forward scope closes, and "
        "needed again by the gradient of `tile`.",
    )


def exp_and_square() -> Figure:
    """Which buffer each op's saved handle holds, when the backward pass is about to begin."""
    pictures = []
    for name in ("exp", "square"):
        seen = holders(name, "before")
        ending = "works" if seen.works else "crashes"
        pictures.append(draw.titled(f"h = {name}(x): tile(h) {ending}", seen.drawing))
    return Figure(
        draw.row(*pictures, gap=70),
        "The moment between the two passes. In both programs `h` is dead, and the gradient of "
        "`tile` will follow its dotted arrow. The handle that `exp` saved holds that same buffer. "
        "The handle that `square` saved holds a different one.",
    )


def dead_arguments() -> Shown:
    """What each backend makes of a tensor whose buffer has been freed."""
    programs = {program["id"]: program for program in recording()["programs"]}
    rows = []
    for name in ("zeros_like", "ones_like"):
        results = programs[f"{name}_after_dispose"]["results"]
        seen = [results[f"before/{backend}"] for backend in ("cpu", "node")]
        ends = [real["reads"].get("y") or real["error"].split(":")[0] for real in seen]
        rows.append((f"`{name}(x)`", *ends, "needs only the shape"))
    header = ["With x freed", "cpu (recorded)", "node (recorded)", "WebGL (the pull request says)"]
    return table(header, rows)


def bytes_held(engines: Mapping[str, Engine]) -> Figure:
    """What each engine holds between the passes, for four rounds of tile and sum."""

    def program(tf: Engine, x: Tensor) -> Tensor:
        for _ in range(4):
            x = tf.sum(tf.tile(tf.neg(x), [2, 1]), 0, True)
        return tf.sum(x)

    def held(tf: Engine) -> int:
        return tf.tidy(lambda: between_passes(tf, program, tf.tensor(np.ones((1, 1000)))).bytes)

    values = {name: held(tf) for name, tf in engines.items()}
    listed = "; ".join(f"{name}, {size:,}" for name, size in values.items())
    return Figure(
        draw.bars(values, "Alive between the two passes", unit="bytes"),
        f"Bytes held by a program that calls `tile` four times, each on 1,000 numbers: {listed}.",
    )


def training(w: Tensor, memory: Sequence[Memory]) -> Figure:
    """What the trained weights can read, and what the engine held on the way."""
    images, labels = load_digits("test")
    guesses = (images.reshape(-1, 64) / 16 @ w.numpy()).argmax(axis=1)
    digits = [
        draw.column(draw.image(image, zoom=5, limits=(16, 0)), draw.note(f"→ {guess}"), gap=2)
        for image, guess in zip(images[:8], guesses)
    ]
    steps, sizes = range(1, len(memory) + 1), [each.bytes / 1000 for each in memory]
    chart = draw.lines(
        {"memory": (steps, sizes)}, x_label="step", y_label="kB alive", size=(360, 110)
    )
    rows = draw.row(*digits[:4], gap=12), draw.row(*digits[4:], gap=12)
    sample = draw.column(draw.note("The model's guesses", bold=True), *rows, gap=8)
    census = Counter(x.origin for x in w.tf.live)
    made = ", ".join(f"{count} made by `{name}`" for name, count in census.most_common())
    return Figure(
        draw.row(sample, chart, gap=50, centred=True),
        f"The model reads {np.mean(guesses == labels):.0%} of {len(labels)} unseen digits "
        f"correctly. Tensors alive at the end: {made}.",
    )


def agrees(run: Run, real: dict[str, Any]) -> bool:
    """Whether values, failure and the counters after each step are as recorded."""
    rows = [row for row in real["trace"] if row[0] != "after error"]
    return (
        [[label, *memory] for label, memory in run.trace] == rows
        and (run.error is None) == (real["error"] is None)
        and run.reads.keys() == real["reads"].keys()
        and all(np.allclose(run.reads[name], v, 1e-4) for name, v in real["reads"].items())
    )


def side_by_side() -> Shown:
    """The first cell, step by step, in the real library and in ours."""
    program = next(p for p in recording()["programs"] if p["id"] == "tile_of_intermediate")
    columns = []
    for version in ("before", "after"):
        real, run = program["results"][f"{version}/node"], replay(program["steps"], version, "node")
        theirs = [tuple(row[1:]) for row in real["trace"][:5]]
        ours = [tuple(memory) for _, memory in run.trace[:5]]
        columns.append([*theirs, real["reads"].get("g") or real["error"].split(":")[0]])
        values = [round(v) for v in run.reads.get("g", [])]
        columns.append([*ours, values or type(run.error).__name__])
    steps = ["`x`", "`neg`", "`tile`", "`sum`", "forward scope closes", "gradient"]
    header = ["On node", "Real, before", "Ours, before", "Real, after", "Ours, after"]
    return table(header, zip(steps, *columns))


def recorded_totals() -> Shown:
    programs = [p for p in recording()["programs"] if not p["id"].startswith("second_order")]
    rows = []
    for version in ("before", "after"):
        for backend in ("cpu", "node"):
            pairs = [
                (replay(p["steps"], version, backend), p["results"][f"{version}/{backend}"])
                for p in programs
            ]
            failed = sum(real["error"] is not None for _, real in pairs)
            matched = sum(agrees(*pair) for pair in pairs)
            rows.append((version, backend, len(pairs), failed, matched))
    return table(
        ["Version", "Backend", "Programs", "Recorded as failing", "Our model matches"], rows
    )


def saved_by(f: Callable[..., Any], *inputs: Any) -> Figure:
    """What PyTorch keeps for the backward pass of f(*inputs), and what checkpoints would free.

    `f` is a module or a function. It runs forward twice, and is left as it was found.
    """
    require_function("f", f, "a PyTorch module or a function")
    if not _has_pytorch():
        raise ModuleNotFoundError(f"saved_by needs PyTorch. {INSTALL}", name="torch")
    return report(f, inputs)


def saved_or_recorded(make: Callable[[], Sequence[Any]]) -> Figure | Shown:
    """`saved_by(*make())`. With no PyTorch, our recording if this is the worked example."""
    if _has_pytorch():
        made = make()
        if not isinstance(made, tuple):
            raise ValueError(f"{make.__name__} must return a model and its inputs: `model, x`.")
        return saved_by(*made)
    real = recorded.recording("saved_tensors", "saved_by")
    if make.__name__ != real["example"]:
        words = f"PyTorch is not installed, so this cell has nothing to measure. {INSTALL}"
        return Shown(words, card("grey", rich(words)))
    plain, checkpointed = (
        [Kept(kind, name, tuple(shape), *rest) for kind, name, shape, *rest in real[run]]
        for run in ("plain", "checkpointed")
    )
    figure = chart(plain, checkpointed, real["blocks"])
    label = f"Recorded with PyTorch {real['version']} from this cell as we wrote it."
    return Figure(figure.drawing, f"{label} {figure.caption} PyTorch is not installed. {INSTALL}")


def _has_pytorch() -> bool:
    try:
        import torch  # noqa: F401
    except ModuleNotFoundError:
        return False
    return True
