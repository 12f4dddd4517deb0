"""Turn a dense filter's stream of indices back into its weights."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from helpers.arrays import Array
from helpers.decompression import solutions
from helpers.kit import Call, Exercise, Mistakes


def cases() -> Iterator[Call]:
    yield Call([0, 1, 1, 1, 0, 1], np.array([[-9, 4], [20, 70]], np.int8))
    yield Call([0, 1, 1, 1, 1, 0], np.array([[5, 6], [70, 80], [5, 6]], np.int8))  # equal tables
    random = np.random.RandomState(4)
    # Channels, weights in each, and entries in each table. The last is dense1 at 3 bits.
    for channels, weights, entries in [(3, 2, 4), (1, 5, 2), (4, 1, 8), (2, 7, 128), (48, 256, 8)]:
        tables = random.randint(-128, 128, (channels, entries)).astype(np.int8)
        yield Call(random.randint(entries, size=channels * weights).tolist(), tables)


def rows_of(indices: list[int], tables: Array) -> Array:
    return np.reshape(indices, (len(tables), -1))


mistakes = Mistakes()


@mistakes.known("Every weight comes from table 0. Each channel has its own row of `tables`.")
def first_table(indices: list[int], tables: Array) -> Array:
    return tables[0][rows_of(indices, tables)]


@mistakes.known(
    "Every weight comes from table 0, and they are all in one row. Each channel has its own "
    "table, and its own row of the result."
)
def first_table_in_one_row(indices: list[int], tables: Array) -> Array:
    return tables[0][indices]


@mistakes.known("Those are the right weights, all in one row. Give each channel a row of its own.")
def one_row(indices: list[int], tables: Array) -> Array:
    return np.ravel(solutions.expand(indices, tables))


@mistakes.known("Those are still the indices. Replace each by that entry of its channel's table.")
def no_look_up(indices: list[int], tables: Array) -> Array:
    return rows_of(indices, tables)


@mistakes.known(
    "Every channel uses the first channel's indices. Each channel's own begin where those of the "
    "one before it end."
)
def first_indices(indices: list[int], tables: Array) -> Array:
    return tables[:, rows_of(indices, tables)[0]]


@mistakes.known("Every channel gets all of the indices. Only its own share of them belongs to it.")
def all_indices(indices: list[int], tables: Array) -> Array:
    return tables[:, indices]


@mistakes.known(
    "Your channels take turns: 0, 1, 0, 1 and so on. In this filter all the indices of channel 0 "
    "come first, and then all those of channel 1."
)
def taking_turns(indices: list[int], tables: Array) -> list[Array]:
    return [table[indices[c :: len(tables)]] for c, table in enumerate(tables)]


@mistakes.known(
    "Each index picks a whole table. The channel should pick the table, and the index one entry "
    "of it."
)
def whole_tables(indices: list[int], tables: Array) -> Array:
    return tables[indices]


@mistakes.known("Your result has a column for each channel. It should have a row for each.")
def transposed(indices: list[int], tables: Array) -> Array:
    return np.transpose(solutions.expand(indices, tables))


@mistakes.known(
    "Each channel gets as many weights as its table has entries. Those two numbers are unrelated: "
    "the channels share all of `indices` equally."
)
def one_weight_for_each_entry(indices: list[int], tables: Array) -> list[Array]:
    n = tables.shape[1]
    return [table[indices[c * n : (c + 1) * n]] for c, table in enumerate(tables)]


@mistakes.known(
    "A slice needs whole numbers, and yours was given something else. In Python `/` always gives "
    "a float, and `//` a whole number."
)
def sliced_with_a_float(indices: list[int], tables: Array) -> list[Array]:
    n: Any = len(indices) / len(tables)
    return [table[indices[c * n : (c + 1) * n]] for c, table in enumerate(tables)]


expand = Exercise(
    name="expand",
    title="From indices to weights",
    solutions=solutions,
    cases=cases,
    mistakes=mistakes,
    hints=[
        "There are `len(tables)` channels, so each has `len(indices) // len(tables)` weights. Cut "
        "`indices` into one piece for each channel.",
        "`np.reshape(indices, (len(tables), -1))` does the cutting. Then `tables[c][row]` looks up "
        "a whole row of indices in the table of channel `c`.",
    ],
    why="An index means nothing without its own channel's table, and only its place in the stream "
    "says which channel that is.",
)
