import itertools
from collections import Counter

import pytest

from helpers.caching import VERSIONS, conv1d, fresh, outcome, recordings

each_version = pytest.mark.parametrize("version", VERSIONS)


@each_version
def test_every_recorded_edit_and_length_sequence(version):
    real, ours = zip(*recordings.experiment_pairs(version))
    assert ours == real and len(real) == 53 * len(recordings.RUNS[version])


@each_version
def test_every_recorded_history(version):
    real, ours = zip(*recordings.history_pairs(version, recordings.load("histories")["cases"]))
    assert ours == real and len(real) == 175


@each_version
def test_the_sweep_of_lengths_a_b_a(version):
    found = Counter()
    for a, b, rate, padding in itertools.product(
        range(8, 14), range(8, 14), (2, 3), ("valid", "same")
    ):
        layer = conv1d(version, [1, 10, 100], padding=padding, dilation_rate=rate)
        pairs = [(outcome(layer, n), outcome(fresh(layer), n)) for n in (a, b, a)]
        words = ["error" if isinstance(x, str) else "ok" if x == y else "wrong" for x, y in pairs]
        kind = "not divisible" if (a - b) % rate else "divisible by dilation"
        found[f"difference {kind}: {','.join(words)}"] += 1
    for run in recordings.RUNS[version]:
        assert found == recordings.load()["runs"][run]["results"]["aba_sweep"]
