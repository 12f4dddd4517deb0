"""A config with a size, and its equality."""

import inspect
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from helpers.algorithm_search import solutions
from helpers.algorithm_search.exercises.shared import written
from helpers.algorithm_search.solutions import Config
from helpers.kit import Exercise, Mistake, Mistakes, NotYet, Scenario


def made(cls: Any, fields: dict[str, Any]) -> Any:
    try:
        inspect.signature(cls).bind(**fields)
    except TypeError:
        raise NotYet(
            "`Config` should take `algorithm`, `algorithm_no_scratch` and `scratch_size` by those "
            "names, and each needs a default, so that it can be left unset."
        ) from None
    # New objects each time, so that comparing with `is` cannot pass by luck.
    return cls(**{k: int(str(v)) if isinstance(v, int) else "".join(v) for k, v in fields.items()})


def kept(cls: Any, fields: dict[str, Any]) -> list[Any]:
    config = made(cls, fields)
    for name, value in fields.items():
        if getattr(config, name) is None:
            zero = " A size of 0 is not unset, though `or` and `if` treat it as they do `None`."
            raise NotYet(
                f"`{name}` was given as {value!r}, but your config holds `None`. Store it as it "
                f"is.{zero if value == 0 else ''}"
            )
    return [config.algorithm, config.algorithm_no_scratch, config.scratch_size]


def equal(cls: Any, a: dict[str, Any], b: dict[str, Any]) -> Any:
    verdict = made(cls, a) == made(cls, b)
    if isinstance(verdict, tuple):
        raise NotYet("`__eq__` should give one `True` or `False`. Join the tests with `and`.")
    return verdict


def by_position(cls: Any) -> Any:
    """Only the first argument, since saved notebooks may rightly have the size second."""
    if cls("gemm").algorithm != "gemm":
        raise NotYet(
            "Existing code passes the algorithm first, and yours now takes it for something "
            "else. Add the new argument after the others."
        )
    return "gemm"


def cases() -> Iterator[Scenario]:
    gemm: dict[str, Any] = {"algorithm": "gemm"}
    sized = gemm | {"scratch_size": 648}
    full = sized | {"algorithm_no_scratch": "direct"}
    for fields in (sized, gemm, full, gemm | {"scratch_size": 0}, {}):
        yield Scenario(
            f"the three fields of Config({written(fields)})", partial(kept, fields=fields)
        )
    yield Scenario('Config("gemm").algorithm', by_position)
    for a, b in [
        (sized, sized),
        (gemm, gemm),
        (sized, gemm | {"scratch_size": 144}),
        (gemm | {"scratch_size": 144}, sized),
        (sized, sized | {"algorithm": "fft"}),
        ({}, {}),
        (gemm | {"scratch_size": 0}, gemm | {"scratch_size": 0}),
        (sized, sized | {"scratch_size": 649}),
        ({"scratch_size": 648}, sized),
        (sized, {"scratch_size": 648}),
        (sized, full),
        (full, sized),
        (full, full),
        (full, full | {"algorithm_no_scratch": "winograd"}),
        (gemm, gemm | {"scratch_size": 0}),
        (sized, gemm),
        (gemm, sized),
        (gemm, {"algorithm_no_scratch": "gemm"}),
        (full, {"algorithm": "fft", "scratch_size": 144}),  # no field in common
    ]:
        yield Scenario(f"Config({written(a)}) == Config({written(b)})", partial(equal, a=a, b=b))


def comparing(view: Callable[[Any], object]) -> type:
    class Partial(Config):
        def __eq__(self, other: Any) -> bool:
            return view(self) == view(other)

    return Partial


def unset_matches_any_size(sides: slice) -> type:
    class Lenient(Config):
        def __eq__(self, other: Any) -> bool:
            sizes = [self.scratch_size, other.scratch_size]
            names = [(each.algorithm, each.algorithm_no_scratch) for each in (self, other)]
            return names[0] == names[1] and (sizes[0] == sizes[1] or None in sizes[sides])

    return Lenient


IDENTITY = (
    "Equal configs come out unequal. That happens with `is`, which asks whether two things are the "
    "very same object. Compare each field with `==`."
)
mistakes = Mistakes(
    [
        Mistake(
            comparing(lambda c: None),
            "Your `__eq__` says `True` even when every field differs. Compare the value of each "
            "field of `self` with that of `other`.",
        ),
        Mistake(comparing(lambda c: list(map(id, vars(c).values()))), IDENTITY),
        Mistake(
            comparing(lambda c: (c.algorithm, c.algorithm_no_scratch, id(c.scratch_size))), IDENTITY
        ),
        Mistake(
            comparing(lambda c: (c.algorithm, c.algorithm_no_scratch)),
            "The size is stored but not compared, so two different decisions count as the same "
            "one.",
        ),
        Mistake(
            comparing(lambda c: (c.algorithm_no_scratch, c.scratch_size)),
            "Configs with different algorithms come out equal. All three fields count.",
        ),
        Mistake(
            comparing(lambda c: (c.algorithm, c.scratch_size)),
            "Configs that differ only in `algorithm_no_scratch` come out equal. All three fields "
            "count.",
        ),
        Mistake(
            comparing(lambda c: (c.algorithm, c.algorithm_no_scratch, c.scratch_size or 0)),
            "Your class treats unset and 0 alike. One means 'not known', the other 'needs none'.",
        ),
        *(
            Mistake(
                unset_matches_any_size(sides),
                "Your `__eq__` lets an unset size equal any size. It should equal only another "
                "unset one.",
            )
            for sides in (slice(0, 2), slice(0, 1), slice(1, 2))  # of the `==`: either, left, right
        ),
    ]
)


@mistakes.known(
    "Two configs come out equal when they hold the same values in different fields. Compare "
    "field by field."
)
class ComparesAsSets(Config):
    def __eq__(self, other: Any) -> bool:
        return set(vars(self).values()) == set(vars(other).values())


@mistakes.known("One equal field is enough for your `__eq__`. Join the tests with `and`.")
class AnyField(Config):
    def __eq__(self, other: Any) -> bool:
        return any(value == getattr(other, name) for name, value in vars(self).items())


@mistakes.known(
    "A size of 0 says that no scratch is needed. A size that nobody gave should be `None`."
)
class ZeroByDefault(Config):
    def __init__(self, *first: Any, scratch_size: int = 0, **fields: Any) -> None:
        super().__init__(*first, **fields)
        self.scratch_size = scratch_size


config = Exercise(
    name="config",
    title="A config with a size",
    solutions=solutions,
    defines="Config",
    cases=cases,
    mistakes=mistakes,
    hints=[
        "Give `__init__` a third argument, `scratch_size=None`, and store it like the other two.",
        "In `__eq__`, compare each of the three fields with `==`, and join the results with `and`.",
    ],
    why="A new field has to reach every place that lists the fields, and equality is the one "
    "most easily missed.",
)
