"""Count a layer's weights and multiply-adds."""

from collections.abc import Callable
from typing import Any

import numpy as np

from helpers.group_conv import solutions
from helpers.kit import Call, Exercise, Mistake


def cases() -> list[Call]:
    small = [Call(2, 3, 1, 1, 1), Call(4, 6, 1, 2, 1), Call(4, 6, 3, 2, 5), Call(15, 10, 2, 5, 3)]
    return [*small, Call(12, 24, 5, 12, 7), Call(128, 128, 3, 32, 56)]


def costing(weights: Callable[..., float], uses: Callable[[int], int]) -> Callable[..., Any]:
    def cost(c: int, m: int, kernel: int, groups: int, size: int) -> tuple[float, float]:
        return weights(c, m, kernel, groups), weights(c, m, kernel, groups) * uses(size)

    return cost


MISTAKES = [
    Mistake(
        costing(lambda c, m, k, g: m * c * k * k, lambda size: size**2),
        "That is the cost of a dense layer. A filter reads only its own group's channels.",
    ),
    Mistake(
        costing(lambda c, m, k, g: m * c * k * k / g**2, lambda size: size**2),
        "That is the cost of one group, with C/G channels and M/G filters. There are G of them.",
    ),
    Mistake(
        costing(lambda c, m, k, g: m * c * k / g, lambda size: size**2),
        "The kernel is a square: it has `kernel * kernel` weights.",
    ),
    Mistake(
        costing(lambda c, m, k, g: m * c * k * k / g, lambda size: size),
        "The weights are right. The output is a square, so each is used `size * size` times.",
    ),
    Mistake(
        lambda c, m, k, g, size: solutions.cost(c, m, k, g, size - k + 1),
        "The weights are right. `size` is already the output's size, so take nothing off it.",
    ),
    Mistake(
        lambda *sizes: solutions.cost(*sizes)[::-1],
        "Both counts are right, but the order is (weights, multiply-adds).",
    ),
    Mistake(
        costing(lambda c, m, k, g: m * c * k * k / g, lambda size: 2 * size**2),
        "The weights are right, but the work is doubled. A multiply and its add count as one.",
    ),
    Mistake(
        lambda c, m, *rest: np.add(solutions.cost(c, m, *rest), (m, 0)),
        "There is one weight too many for each filter. Leave the bias out.",
    ),
    Mistake(
        costing(lambda c, m, k, g: m * c * k * k / g + m, lambda size: size**2),
        "There is one weight too many for each filter. Leave the bias out of both counts.",
    ),
]


cost = Exercise(
    name="cost",
    title="Count the cost",
    solutions=solutions,
    cases=cases,
    mistakes=MISTAKES,
    hints=[
        "The weights have shape (M, C/G, R, S). Multiply those four.",
        "Each weight is used once at each position of the output, and there are `size * size`.",
    ],
    why="Both counts fall by a factor of G. The input and the output stay as large as they were.",
)
