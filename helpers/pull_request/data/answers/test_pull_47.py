"""Pull request 47. A test here passes before the patch, and fails after it."""

from sprig import Linear, Sequential


def test_a_new_last_layer_is_among_the_parameters():
    model = Sequential(Linear(2, 10))
    model.parameters()
    model.layers[-1] = Linear(2, 3)
    assert model.parameters()["0.weight"].shape == (3, 2)
