"""Renew the algorithm and the workspace."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from helpers.group_conv import ConvOpAfter, MIOpen, malloc, solutions
from helpers.group_conv.exercises.shared import Shapes, listed, results
from helpers.kit import Exercise, Mistakes, NotYet, Scenario, Seen


def cases() -> Iterator[Scenario]:
    w = (4, 2, 3, 3)
    small, large, fewer = ((2, 4, 4, 4), w), ((2, 4, 8, 8), w), ((1, 4, 4, 4), w)
    pointwise = ((2, 4, 4, 4), (4, 2, 1, 1))

    def run(cls: Any, calls: Sequence[Shapes], fastest: str) -> Seen:
        op = cls(2, pad=1, miopen=MIOpen(fastest))
        seen = results(op, calls)
        if set(seen.value) == {"right"} and op.algorithm != fastest:
            raise NotYet(
                "The results are right, but the search's winner is not the one in use. "
                "Store what `find_algorithm` returns in `self.algorithm`."
            )
        return seen

    def new_winner(cls: Any) -> str:
        op = cls(2, pad=1, miopen=MIOpen("gemm"))
        results(op, [small])
        op.miopen.fastest = "direct"
        results(op, [large])
        return f"{op.algorithm} is in use"

    def thrift(cls: Any) -> str:
        op = cls(2, pad=1)
        for calls in ([small], [large, small] * 4 + [large]):
            results(op, calls)
            needed = op.miopen.get_workspace_size(op.descriptors)
            if getattr(op.workspace, "nbytes", 0) > 4 * needed:
                raise NotYet(
                    "The workspace ends up over four times as large as any of these shapes needs. "
                    "That wastes memory: `malloc` what `get_workspace_size` asks for."
                )
        return "a workspace of about the size needed"

    for fastest, calls in [
        ("gemm", [small]),
        ("gemm", [small, large]),
        ("gemm", [large, small]),
        ("direct", [small, fewer]),
        ("gemm", [pointwise, small, fewer, large, small]),
    ]:
        label = f"group=2, pad=1, and {fastest} is fastest\n{listed(calls)}"
        yield Scenario(label, partial(run, calls=calls, fastest=fastest))
    label = f"group=2, pad=0, where a 1×1 kernel needs no workspace\n{listed([pointwise])}"
    yield Scenario(label, lambda cls: results(cls(2), [pointwise]))
    yield Scenario(f"gemm is fastest at first, then direct\n{listed([small, large])}", new_winner)
    yield Scenario(f"these two, in turn\n{listed([small, large])}", thrift)
    strided = [((n, 4, h, 7), (6, 2, 5, 5)) for n, h in [(1, 7), (3, 10), (2, 13)]]
    label = f"group=2, stride=3, pad='same'\n{listed(strided)}"
    yield Scenario(label, lambda cls: results(cls(2, stride=3, pad="same"), strided))


mistakes = Mistakes()


@mistakes.known("The search runs again, but in the first shape's workspace.")
class ClearsFlag(ConvOpAfter):
    def search(self) -> None:
        self.best_algo_found = False
        super().search()


@mistakes.known(
    "The search does not run again, so no program is built for the new shape, whatever the "
    "size of the workspace."
)
class OnlyAllocates(ConvOpAfter):
    def search(self) -> None:
        self.workspace = malloc(self.miopen.get_workspace_size(self.descriptors))
        super().search()


@mistakes.known(
    "The search tries GEMM, so it needs a workspace of the full size, and "
    "finds too little. Allocate that first, with as many bytes as the library asks for."
)
class AllocatesLast(ConvOpAfter):
    def search(self) -> None:
        self.algorithm = self.miopen.find_algorithm(self.descriptors, self.workspace)
        self.workspace = malloc(self.miopen.get_workspace_size(self.descriptors))


@mistakes.known(
    "You search only when the workspace grows. A smaller input fits in the workspace, but it "
    "needs a program of its own too."
)
class OnlyWhenLarger(ConvOpAfter):
    def search(self) -> None:
        size = self.miopen.get_workspace_size(self.descriptors)
        if self.workspace is None or size > self.workspace.nbytes:
            self.workspace = malloc(size)
            self.algorithm = self.miopen.find_algorithm(self.descriptors, self.workspace)


@mistakes.known("No program is ever built. That is the work of `find_algorithm`.")
class NeverFinds(ConvOpAfter):
    def search(self) -> None:
        self.workspace = malloc(self.miopen.get_workspace_size(self.descriptors))


@mistakes.known(
    "When no workspace is needed, you skip `find_algorithm` too. A program is still needed."
)
class OnlyWithWorkspace(solutions.SearchesAgain):
    def search(self) -> None:
        if self.miopen.get_workspace_size(self.descriptors) > 0:
            super().search()


@mistakes.known("You search again, but keep the first winner. Store the new one.")
class KeepsFirstWinner(solutions.SearchesAgain):
    def search(self) -> None:
        earlier = self.algorithm
        super().search()
        if self.best_algo_found:
            self.algorithm = earlier
        self.best_algo_found = True


@mistakes.known(
    "The search has a workspace, but the convolution after it has none. Keep the buffer in "
    "`self.workspace`."
)
class DropsWorkspace(solutions.SearchesAgain):
    def search(self) -> None:
        super().search()
        self.workspace = None


search = Exercise(
    name="search",
    title="Search again",
    solutions=solutions,
    defines="SearchesAgain",
    cases=cases,
    mistakes=mistakes,
    hints=[
        "The old `search` has two guards that mean 'only the first time'. Find the second.",
        "Ask for the size, `malloc` that many bytes as `self.workspace`, and then set "
        "`self.algorithm` from `find_algorithm`. You need no `if` at all.",
    ],
    why="The algorithm and the workspace both come from the shapes, so both are renewed with them.",
)
