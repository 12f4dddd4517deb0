"""The cases that lesson 3's answers are tried on."""

from collections.abc import Iterator, Set
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from helpers.algorithm_search import (
    ALGORITHMS,
    AlgorithmConfig,
    AutoTuneMap,
    CostModel,
    Entry,
    MIOpen,
    ProfileResult,
    Rocm,
    conv_layer,
    example,
)
from helpers.algorithm_search.algorithms import Algorithm
from helpers.algorithm_search.libraries import Call
from helpers.algorithm_search.ops import ConvOps
from helpers.algorithm_search.parameters import ConvParameters
from helpers.algorithm_search.review import CachedReader, Reader
from helpers.kit import NotYet, Scenario, Seen


def written(settings: dict[str, Any]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in settings.items())


def im2col_cases() -> Iterator[Scenario]:
    def run(im2col_size: Any, layer: ConvParameters) -> Any:
        return im2col_size(layer)

    plans: list[dict[str, Any]] = [
        {"channels": 1, "size": (4, 4), "filters": 1, "kernel": 3},
        {"channels": 3, "size": (4, 7), "filters": 5, "kernel": (2, 3)},
        {"batch": 6, "channels": 2, "size": (9, 8), "filters": 7, "kernel": 3, "stride": 2},
        {"channels": 2, "size": (6, 5), "filters": 3, "kernel": 2, "padding": 1, "dilation": 2},
        {"channels": 5, "size": (5, 6), "filters": 2, "kernel": 3, "dtype": "float16"},
        {"channels": 2, "size": (5, 6, 9), "filters": 3, "kernel": (2, 3, 4)},
    ]
    for settings in plans:
        layer = conv_layer(**settings)
        label = f"{written(settings)}\nso that output={layer.output} and itemsize={layer.itemsize}"
        yield Scenario(label, partial(run, layer=layer))


def too_big_cases() -> Iterator[Scenario]:
    def run(too_big: Any, layers: dict[str, ConvParameters], limit: int) -> Any:
        names = too_big(dict(layers), limit)
        if isinstance(names, list | tuple | Set | Iterator):
            names = list(islice(names, 100))
        if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
            raise NotYet("Return a list of names: the keys of `layers`, and not the layers.")
        return sorted(names)

    known = {
        "a": conv_layer(channels=2, size=(5, 5), filters=9, kernel=3),
        "b": conv_layer(channels=1, size=(4, 4), filters=2, kernel=3),
        "c": conv_layer(batch=8, channels=1, size=(3, 5, 3), filters=1, kernel=3),
    }
    for names, limit in [("ab", 500), ("ab", 648), ("ab", 647), ("abc", 700), ("abc", 200)]:
        layers = {name: known[name] for name in names}
        needs = [
            f"{name!r} (batch {layer.batch}) needs {ALGORITHMS['gemm'].scratch_size(layer)} bytes"
            for name, layer in layers.items()
        ]
        label = "\n".join([*needs, f"limit = {limit}"])
        yield Scenario(label, partial(run, layers=layers, limit=limit))


def find_cases() -> Iterator[Scenario]:
    layer = conv_layer(channels=1, size=(4, 4), filters=1, kernel=3)
    needs = {name: algorithm.scratch_size(layer) for name, algorithm in ALGORITHMS.items()}

    def run(find: Any, times: dict[str, float], available: int) -> Any:
        timed: set[str] = set()

        def time(algorithm: Algorithm) -> float:
            if not isinstance(algorithm, Algorithm):
                raise NotYet("`time` takes one of the candidates itself, and not its name.")
            if needs[algorithm.name] > available:
                raise NotYet(f"You timed {algorithm.name}, which does not fit.")
            if algorithm.name in timed:
                raise NotYet(
                    f"You timed {algorithm.name} twice. Each timing is a whole run, and two need "
                    "not agree. Keep the first, and sort by that."
                )
            timed.add(algorithm.name)
            return times[algorithm.name]

        results = find(layer, [ALGORITHMS[name] for name in times], available, time)
        if not isinstance(results, list | tuple) or not all(
            isinstance(result, ProfileResult) for result in results
        ):
            raise NotYet("Return a list of `ProfileResult`s, or an empty list if nothing fits.")
        if not all(isinstance(result.algorithm, str) for result in results):
            raise NotYet("A `ProfileResult` begins with the candidate's `.name`, a string.")
        return [tuple(result) for result in results]

    plans = [
        ({"gemm": 2.5}, 1000),
        ({"direct": 4.0, "gemm": 2.5}, 1000),
        ({"direct": 4.0, "gemm": 2.5}, needs["gemm"] - 1),
        ({"direct": 4.0, "gemm": 2.5}, needs["gemm"]),
        ({"direct": 4.0, "gemm": 2.5}, 0),
        ({"gemm": 2.5, "fft": 1.5}, 100),
        ({"fft": 0.5, "direct": 3.0, "gemm": 7.5, "winograd": 1.0}, 1000),
        ({"direct": 3.0, "gemm": 1.5, "fft": 12.0, "winograd": 2.0}, needs["fft"]),
    ]
    for times, available in plans:
        lines = [
            f"{name} needs {needs[name]} bytes and takes {ms} ms" for name, ms in times.items()
        ]
        label = "\n".join([*lines, f"available = {available}"])
        yield Scenario(label, partial(run, times=times, available=available))


def config_cases() -> Iterator[Scenario]:
    def made(cls: Any, fields: dict[str, Any]) -> Any:
        # New objects each time, so that comparing with `is` cannot pass by luck.
        return cls(**{name: int(str(v)) if isinstance(v, int) else v for name, v in fields.items()})

    def kept(cls: Any, fields: dict[str, Any]) -> list[Any]:
        config = made(cls, fields)
        return [config.algorithm, config.algorithm_no_scratch, config.scratch_size]

    def equal(cls: Any, a: dict[str, Any], b: dict[str, Any]) -> Any:
        verdict = made(cls, a) == made(cls, b)
        if isinstance(verdict, tuple):
            raise NotYet("`__eq__` should give one `True` or `False`. Join the tests with `and`.")
        return verdict

    gemm: dict[str, Any] = {"algorithm": "gemm"}
    sized = gemm | {"scratch_size": 648}
    for fields in (sized, gemm, sized | {"algorithm_no_scratch": "direct"}, {}):
        yield Scenario(
            f"the three fields of Config({written(fields)})", partial(kept, fields=fields)
        )
    for a, b in [
        (sized, sized),
        (gemm, gemm),
        (sized, gemm | {"scratch_size": 144}),
        (gemm | {"scratch_size": 144}, sized),
        (sized, sized | {"algorithm": "fft"}),
        (sized, sized | {"algorithm_no_scratch": "direct"}),
        (gemm, gemm | {"scratch_size": 0}),
        (sized, gemm),
        (gemm, {"algorithm_no_scratch": "gemm"}),
    ]:
        yield Scenario(f"Config({written(a)}) == Config({written(b)})", partial(equal, a=a, b=b))


class NextRelease(MIOpen):
    """A library whose algorithms have come to need a little more than today's formulas say."""

    def find(self, call: Call, scratch: Any, clock: Any) -> ProfileResult:
        best = super().find(call, scratch, clock)
        return best._replace(scratch_size=best.scratch_size + 256)


def fixed_cases() -> Iterator[Scenario]:
    def run(cls: Any, history: list[dict[str, int]], options: Any = dict) -> dict[str, Any]:
        tf = cls(**options())
        plans = [tf.plan(example(**changes)) for changes in history]
        return {"algorithm and scratch": plans, "searches": tf.searches}

    def patient() -> dict[str, Any]:
        return {"clock": CostModel(noise=0.01), "cache": partial(AutoTuneMap, threshold=2)}

    plans: list[tuple[list[dict[str, int]], str, Any]] = [
        ([{}], "", dict),
        ([{"batch": 1}] * 2, "", dict),
        ([{"kernel": 3}] * 2, "", dict),
        ([{}, {"stride": 2}, {}], "", dict),
        ([{"stride": 2}, {"stride": 3}, {"stride": 2}], "", dict),
        ([{}] * 2, "with a later release of the library", lambda: {"library": NextRelease()}),
        ([{}] * 3, "with noisy timings, and a cache that waits for 2 equal configs", patient),
    ]
    for history, remark, options in plans:
        label = ", ".join(f"example({written(changes)})" for changes in history)
        label = f"calls on {label}\n{remark}".strip()
        yield Scenario(label, partial(run, history=history, options=options))

    def fallback(cls: Any) -> str:
        config = cls().remember(ProfileResult("fft", 0.7, 7_798_784))
        return f"algorithm_no_scratch is {getattr(config, 'algorithm_no_scratch', None)}"

    yield Scenario('remember(ProfileResult("fft", 0.7, 7_798_784))', fallback)


class Forecast(NamedTuple):
    algorithm: str
    given: int
    needed: int | None  # None if the algorithm does not apply


def forecast(tf: ConvOps, layer: ConvParameters) -> Forecast:
    """What a call would be given and what it would need, with no time spent on arithmetic."""
    name, given = tf.plan(layer)
    applies = ALGORITHMS[name] in tf.library.candidates(Call(layer))
    return Forecast(name, given, ALGORITHMS[name].scratch_size(layer) if applies else None)


def key_without(field: str) -> Rocm:
    class Forgetful(Rocm):
        def key(self, layer: ConvParameters) -> Any:
            return tuple(value for name, value in layer._asdict().items() if name != field)

    return Forgetful()


def strides_cases() -> Iterator[Scenario]:
    def run(strides: Any) -> Seen:
        strides = strides.tolist() if isinstance(strides, np.ndarray) else strides
        if not isinstance(strides, list | tuple) or not 0 < len(strides) <= 20:
            raise NotYet("`strides` should be a short list of strides, such as `[4, 4]`.")
        if not all(isinstance(s, int | np.integer) and 1 <= s <= 100 for s in strides):
            raise NotYet("Each stride should be a whole number from 1 to 100.")
        tf, story = key_without("stride"), []
        seen = "only one stride" if len(set(strides)) == 1 else "equal sizes every time"
        for stride in strides:
            name, given, needed = forecast(tf, example(stride=int(stride)))
            need = "cannot do this stride" if needed is None else f"needs {needed:,}"
            story.append(f"stride {stride}: {name} gets {given:,} bytes, and {need}")
            if needed is None or needed > given:
                seen = "a NotApplicable error" if needed is None else "a MemoryFault error"
                break
            if needed < given:
                seen = "scratch to spare"
        return Seen(seen, "\n".join(story))

    yield Scenario("", run)


def review_cases() -> Iterator[Scenario]:
    def run(chunks: Any) -> Seen:
        if not isinstance(chunks, list | tuple) or not all(
            isinstance(lines, list | tuple) and all(isinstance(line, str) for line in lines)
            for lines in chunks
        ):
            raise NotYet("`chunks` should be a list of chunks, and each chunk a list of strings.")
        old, new = Reader(), CachedReader()
        try:
            want = [old.read(list(lines)) for lines in chunks]
            got = [new.read(list(lines)) for lines in chunks]
        except (ValueError, IndexError):
            raise NotYet(
                "The old code cannot read this log either. Only the first chunk begins with a "
                "header, which names `time_s` or `time_ms`. Other lines have a number there."
            ) from None
        if not all(np.allclose(a, b, 0, 0, equal_nan=True) for a, b in zip(want, got)):
            seen = "a wrong answer"
        elif not any(want[1:]):
            seen = "no line after the first chunk"
        else:
            seen = "the same answer, " + ("in ms" if any(map(any, want[1:])) else "from zeros")
        return Seen(seen, f"old code: {want}\npatched:  {got}")

    yield Scenario("", run)


def vote_cases() -> Iterator[Scenario]:
    def run(vote: Any, held: tuple[str, int, int] | None, winner: str) -> str:
        entry = held and Entry(AlgorithmConfig(held[0]), *held[1:])
        after = vote(entry, AlgorithmConfig(winner))
        if after is None:
            return "no entry"
        if not isinstance(after, Entry) or not isinstance(after.config, AlgorithmConfig):
            raise NotYet("Return an `Entry(config, score, searches)`, or `None` for no entry.")
        return f"{after.config.algorithm}, score {after.score}, searches {after.searches}"

    for held in [None, ("fft", 1, 1), ("fft", 2, 4), ("gemm", 3, 7)]:
        for winner in ("fft", "gemm"):
            before = "{}, score {}, searches {}".format(*held) if held else "None"
            label = f"entry: {before}\nconfig: {winner}"
            yield Scenario(label, partial(run, held=held, winner=winner))
