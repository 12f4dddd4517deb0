"""Issue 38. A test here fails before the fix, and passes after it."""

from sprig import Conv2d


def test_two_calls_before_one_backward_pass():
    layer = Conv2d(1, 1, 1)  # one weight, whose gradient is the sum of the pixels that it met
    loss = layer([[[[1]]]]).sum() + layer([[[[10]]]]).sum()
    loss.backward()
    assert layer.weight.grad.item() == 11
