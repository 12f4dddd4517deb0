"""Pull request 46. A test here passes before the patch, and fails after it."""

from sprig import SGD, Linear


def test_a_snapshot_survives_a_step():
    layer = Linear(1, 1)
    snapshot = layer.state()
    layer([[1]]).sum().backward()
    SGD(layer, rate=1).step()
    assert snapshot["bias"].tolist() == [0]
