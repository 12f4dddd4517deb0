"""Issue 34. A test here fails before the fix, and passes after it."""

import numpy as np

from sprig import AvgPool2d, predict


def test_transposed_images_give_the_same_result_as_their_copy():
    photo = np.arange(8, dtype=np.float32).reshape(1, 2, 2, 2)  # channels last
    images = photo.transpose(0, 3, 1, 2)
    assert predict(AvgPool2d(2), images).ravel().tolist() == [3, 4]
    assert predict(AvgPool2d(2), images.copy()).ravel().tolist() == [3, 4]
