"""Each docstring is the review comment that a failure gets."""

from unittest import mock

import numpy as np
import pytest

from sprig import Linear, Module, NormalizedLinear, Sequential, fit, load, predict, save


class Classifier(Module):
    def __init__(self, head):
        self.head = head

    def forward(self, x):
        return self.head(x)


def check_predictions(model, layer):
    """With the identity as its input, a layer gives back its own rows of length 1."""
    weights = layer.weight.data
    rows = weights / np.sqrt((weights**2).sum(axis=1, keepdims=True))
    expected = rows.T + layer.bias.data
    np.testing.assert_allclose(predict(model, np.eye(weights.shape[1])), expected, atol=1e-5)


@pytest.mark.parametrize(
    "wrap", [lambda layer: layer, Sequential, lambda layer: Classifier(Sequential(layer))]
)
def test_every_load_takes_effect_at_any_depth(wrap):
    """A layer can still predict with old weights after `load_state`. The layer may be alone or deep
    inside a model, and may be loaded many times."""
    layer = NormalizedLinear(5, 3)
    model = wrap(layer)
    for seed in (1, 2, 1, 3):
        predict(model, np.eye(5))
        state = wrap(NormalizedLinear(5, 3, seed)).state()
        model.load_state(state)
        np.testing.assert_array_equal(layer.weight.data, NormalizedLinear(5, 3, seed).weight.data)
        check_predictions(model, layer)


def test_a_layer_between_others():
    """A layer still predicts with old weights when it has layers with weights on either side. Every
    parameter that is loaded has changed."""
    used, other = (
        Sequential(Linear(3, 3, seed), NormalizedLinear(3, 3, seed), Linear(3, 2, seed))
        for seed in (1, 2)
    )
    predict(used, np.eye(3))
    used.load_state(other.state())
    np.testing.assert_allclose(predict(used, np.eye(3)), predict(other, np.eye(3)), atol=1e-5)


def test_a_very_small_change():
    """New weights are not loaded when they are very close to the old ones."""
    layer = NormalizedLinear(2, 1)
    for weights in np.float32([[[3, 4]], [[3, 4.00001]]]):
        layer.load_state({"weight": weights, "bias": [0]})
        np.testing.assert_array_equal(layer.weight.data, weights)


def test_weights_that_are_nearly_the_same():
    """New weights go unnoticed when they resemble the old ones. Here two of them swap places."""
    layer = NormalizedLinear(3, 2)
    for weights in ([[1, 2, 3], [4, 5, 6]], [[1, 2, 3], [4, 6, 5]]):
        layer.load_state({"weight": np.float32(weights), "bias": np.zeros(2)})
        check_predictions(layer, layer)


@pytest.mark.parametrize("how", ["load_state", "assign"])
def test_several_changes_between_predictions(how):
    """When the weights change more than once between two predictions, the second can still come
    from old weights. Note that Python may give a new object the `id` of one that has gone."""
    layer, rng = NormalizedLinear(3, 2), np.random.default_rng(0)
    for changes in [2, 3, 4] * 5:
        for weights in rng.normal(size=(changes, 2, 3)):
            if how == "assign":
                layer.weight.assign(weights)
            else:
                layer.load_state({"weight": weights, "bias": [0, 0]})
        check_predictions(layer, layer)


def test_loading_from_a_file(tmp_path):
    """The same fault is still there when the weights come from a file, through `load`."""
    layer = NormalizedLinear(4, 2)
    predict(layer, np.eye(4))
    save(NormalizedLinear(4, 2, seed=1), tmp_path / "other.npz")
    load(layer, tmp_path / "other.npz")
    check_predictions(layer, layer)


def test_a_weight_that_two_layers_share():
    """Two layers may share one parameter. When one of them is loaded, the other still predicts with
    the old values. It is the parameter that changed: can the parameter itself say so?"""
    first, second = NormalizedLinear(4, 2), NormalizedLinear(4, 2)
    second.weight = first.weight
    predict(second, np.eye(4))
    first.load_state(NormalizedLinear(4, 2, seed=1).state())
    check_predictions(second, second)


def test_a_shared_weight_under_another_name():
    """A layer still predicts with old values when its weight is loaded through a module that has
    another name for it. A parameter has changed, whatever it is called."""
    layer, embedding = NormalizedLinear(2, 1), Module()
    embedding.table = layer.weight
    predict(layer, np.eye(2))
    embedding.load_state({"table": [[4, 3]]})
    check_predictions(layer, layer)


def test_a_model_keeps_its_parameter_objects():
    """`load_state` now swaps in new `Parameter` objects. An optimizer made earlier still holds the
    old ones, so its steps would no longer reach the model."""
    layer = NormalizedLinear(4, 2)
    weight = layer.weight
    layer.load_state(NormalizedLinear(4, 2, seed=1).state())
    assert layer.weight is weight


def test_a_snapshot_survives_a_load():
    """Loading now changes a snapshot that `state()` gave out earlier. The README promises that a
    snapshot keeps its values."""
    layer = NormalizedLinear(4, 2)
    snapshot = layer.state()
    layer.load_state(NormalizedLinear(4, 2, seed=1).state())
    np.testing.assert_array_equal(snapshot["weight"], NormalizedLinear(4, 2).weight.data)


def test_training_after_a_load():
    """After a load and some more training, the predictions come from old weights."""
    layer = NormalizedLinear(4, 2)
    for steps in (1, 1, 2):
        layer.load_state(NormalizedLinear(4, 2, seed=steps).state())
        check_predictions(layer, layer)
        fit(layer, np.eye(4), np.array([0, 1, 1, 0]), epochs=steps)
        check_predictions(layer, layer)


@pytest.mark.parametrize("loads", [0, 1])
def test_the_cache_still_hits(loads):
    """The predictions are right, but the layer now normalizes unchanged weights again. The cache
    was there to save that work. Please keep it, and have it notice just changes to its own weights.
    """
    layer = NormalizedLinear(4, 2)
    for _ in range(loads):
        layer.load_state(NormalizedLinear(4, 2, seed=1).state())
    predict(layer, np.eye(4))
    with mock.patch("numpy.linalg.norm", wraps=np.linalg.norm) as norm:
        predict(layer, np.eye(4))
        Linear(1, 1).load_state({"weight": [[1]], "bias": [0]})
        predict(layer, np.ones((1, 4)))
    times_normalized = norm.call_count
    assert times_normalized == 0


def test_the_cache_is_not_bypassed():
    """The predictions are right, but each one now squares the weights again, to find the lengths of
    the rows. Unchanged weights should be normalized only once."""
    layer = NormalizedLinear(2, 1)
    layer.weight.assign([[1, 1e-25]])  # its square is too small for float32, which NumPy can report
    predict(layer, np.eye(2))
    with np.errstate(under="raise"):
        predict(layer, np.eye(2))
