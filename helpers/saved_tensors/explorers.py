"""The explorers of lesson 5."""

from helpers.kit import Choice, Explorer, Figure, Slider, draw
from helpers.kit.draw.shapes import rect, text
from helpers.saved_tensors import Engine, solutions
from helpers.saved_tensors.holders import FIRST_OPS, holders
from helpers.saved_tensors.measure import Checkpoint, Lifetimes, activations, between_passes
from helpers.saved_tensors.model.tensors import Tensor
from helpers.saved_tensors.replay import recording
from helpers.saved_tensors.timelines import PROGRAMS, life

# Each line of the stepper's program, its depth in tidies, and what to say about it.
LINES = [
    ("x = tf.tensor([1, 2, 3])", 0, "One handle on one buffer."),
    ("c = tf.clone(x)", 0, "A second handle, and no new bytes."),
    ("x.dispose()", 0, "The handle is dead, but `c` holds the buffer."),
    ("a tidy opens", 0, "New handles will now belong to its scope."),
    ("a = tf.square(c)", 1, "An op's result has a buffer of its own."),
    ("b = tf.keep(tf.neg(a))", 1, "No scope will touch `b`."),
    ("y = tf.mul(a, b)", 1, "`y` is worked out from `a`, but has a buffer of its own."),
    ("the tidy returns y", 0, "Only `a` was made inside and neither kept nor returned."),
    ("b.dispose()", 0, "A kept handle can still be disposed by hand."),
    ("c.dispose()", 0, "The first buffer has lost its last handle."),
]


def stepped() -> list[tuple[draw.Drawing, str]]:
    """The handles, buffers and counters after each of LINES, from a run of the engine."""
    tf, states = Engine("after", "cpu"), []
    names: dict[str, Tensor] = {}

    def look(**new: Tensor) -> None:
        names.update(new)
        left, right, arrows, owners = [], [], [], {}
        for name, x in names.items():
            state = " (disposed)" if x.disposed else " (kept)" if x.kept else ""
            tone = "empty" if x.disposed else "focus" if x.kept else "plain"
            left.append(draw.Box(f"{name}{state}".center(12), tone, name))
            box = None
            if x.buffer not in owners:
                owners[x.buffer] = f"buffer of {name}"
                values = ", ".join(f"{v:g}" for v in x.buffer.values)
                words = f"[{values}], count {x.buffer.ref_count}" if values else "freed"
                box = draw.Box(words, "blue" if values else "empty", owners[x.buffer])
            right.append(box)
            if not x.disposed:
                arrows.append((name, owners[x.buffer]))
        picture = draw.boxes([left, right], arrows, headings=["Handles", "Buffers"])
        states.append((picture, str(tf.memory())))

    def work() -> Tensor:
        look()
        look(a=tf.square(names["c"]))
        look(b=tf.keep(tf.neg(names["a"])))
        look(y=tf.mul(names["a"], names["b"]))
        return names["y"]

    look(x=tf.tensor([1, 2, 3]))
    look(c=tf.clone(names["x"]))
    names["x"].dispose()
    look()
    look(y=tf.tidy(work))
    for name in "bc":
        names[name].dispose()
        look()
    return states


def handles() -> Explorer:
    """Handles pointing at buffers, one line of a program at a time."""
    states = stepped()

    def picture(line: int) -> Figure:
        listing = rect(0, 24 * (line - 1), 235, 24, "focus")
        for i, (code, depth, _) in enumerate(LINES):
            listing += text(22, 24 * i + 12, str(i + 1), "end")
            listing += text(34 + 22 * depth, 24 * i + 12, code, "start")
        boxes, memory = states[line - 1]
        return Figure(
            draw.row(draw.Drawing(235, 24 * len(LINES), listing), boxes, gap=40),
            f"After line {line}: `{memory}`. {LINES[line - 1][2]}",
        )

    return Explorer(picture, line=Slider("Line", range(1, len(LINES) + 1), 2))


def lifetimes() -> Explorer:
    """The life of each buffer through the forward and backward passes."""

    def picture(program: str, backend: str, version: str) -> Figure:
        run = Lifetimes(version, backend, *PROGRAMS[program])
        dead = [run.names[b] for _, held in run.steps for b in held if held[b] == "dead"]
        if run.result is None:
            ending = f"crashes: `zeros_like` needs the {dead[0]}, and nobody held its buffer."
        elif dead:
            ending = f"works, although the {dead[0]} is gone: this backend reads only its shape."
        else:
            ending = "works: the buffer that `zeros_like` is given is still alive."
        when = "In 1.0.1" if version == "1.0.1" else f"{version.capitalize()} the fix"
        return Figure(life(run), f"{when}, on {backend}, the gradient of `{program}` {ending}")

    versions = {"1.0.1": "1.0.1", "before the fix": "before", "after the fix": "after"}
    return Explorer(
        picture,
        program=Choice("Program", list(PROGRAMS), "tile(neg(x))"),
        backend=Choice("Backend", ["node", "cpu"], "node"),
        version=Choice("Version", versions, "before"),
    )


def who_holds() -> Explorer:
    """The handles on tile's input between the two passes, on each side of the fix."""

    def picture(first_op: str, version: str) -> Figure:
        seen = holders(first_op, version)
        count = len(seen.names)
        held = {0: "no live handle", 1: "one live handle"}.get(count, f"{count} live handles")
        ending = "works" if seen.works else "crashes"
        return Figure(
            seen.drawing,
            f"{version.capitalize()} the fix, with `h = {first_op}(x)`: between the passes, the "
            f"buffer of `h` has {held}. On node, the gradient of `tile(h)` {ending}.",
        )

    return Explorer(
        picture,
        first_op=Choice("h is", {f"{name}(x)": name for name in FIRST_OPS}, "square"),
        version=Choice("Version", {"before the fix": "before", "after the fix": "after"}, "after"),
    )


def checkpoints(checkpoint: Checkpoint = solutions.checkpoint) -> Explorer:
    """Memory against recomputation, for 16 tanh in a row."""
    real = {row["segment_length"]: row for row in recording()["pytorch"]["checkpoint"]}

    def picture(segment: int) -> Figure:
        ours, theirs = activations(checkpoint, segment or None), real[segment or None]
        values = {
            "alive between the passes": ours.after_forward,
            "alive at the peak": ours.peak,
            "peak recorded in PyTorch": theirs["peak_activations"],
            "worked out in all": ours.tanh_calls,
        }
        tones = dict(zip(values, ["blue", "focus", "plain", "blue"]))
        setting = f"segments of {segment}" if segment else "no checkpoints"
        return Figure(
            draw.bars(values, "Outputs of tanh", unit="", tone=tones, maximum=32),
            f"With {setting}, at most {ours.peak} outputs are alive at once, and `tanh` runs "
            f"{ours.tanh_calls} times.",
        )

    lengths = {str(length or "none"): length or 0 for length in real}
    return Explorer(picture, segment=Slider("Segment length", lengths, 2))


def holding() -> Explorer:
    """What a chain of ops holds between the two passes, in 1.0.1 and since."""

    def picture(name: str, length: int) -> Figure:
        def chain(tf: Engine, x: Tensor) -> Tensor:
            for _ in range(length):
                x = getattr(tf, name)(x)
            return tf.sum(x)

        def held(version: str) -> int:
            tf = Engine(version, "cpu")
            return between_passes(tf, chain, tf.tensor([1, 2, 3])).bytes

        values = {"free nothing (1.0.1)": held("1.0.1"), "free what is not saved": held("before")}
        old, new = values.values()
        return Figure(
            draw.bars(values, "Alive between the two passes", unit="bytes", maximum=112),
            f"With {length} × `{name}` and a `sum`, on three numbers, freeing what is not saved "
            f"gives back {old - new} of {old} bytes. x and the loss always stay.",
        )

    return Explorer(
        picture,
        name=Choice("Op", ["neg", "sin", "tanh"], "neg"),
        length=Slider("Ops in the chain", range(1, 9), 4),
    )
