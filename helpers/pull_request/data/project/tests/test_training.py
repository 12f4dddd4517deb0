import numpy as np

from sprig import SGD, Linear, NormalizedLinear, ReLU, Sequential, accuracy, fit


def test_momentum_repeats_part_of_the_last_step():
    layer = Linear(1, 1)
    optimizer = SGD(layer, rate=1, momentum=0.5)
    for expected in (-1, -2.5):
        layer([[0]]).sum().backward()
        optimizer.step()
        assert layer.bias.data.tolist() == [expected]


def test_a_network_learns_what_no_straight_line_can():
    points = np.random.default_rng(0).normal(size=(128, 2))
    labels = (points[:, 0] * points[:, 1] > 0).astype(int)
    model = Sequential(Linear(2, 16), ReLU(), NormalizedLinear(16, 2))
    assert accuracy(model, points, labels) < 0.8
    fit(model, points, labels, epochs=15, rate=0.2)
    assert accuracy(model, points, labels) > 0.9
