import numpy as np
import pytest

from helpers.digits import load_digits


@pytest.mark.parametrize(("split", "count"), [("train", 1297), ("test", 500)])
def test_shapes_types_and_ranges(split, count):
    images, labels = load_digits(split)
    assert (images.shape, images.dtype) == ((count, 8, 8), np.uint8)
    assert (labels.shape, labels.dtype) == ((count,), np.int64)
    assert (images.min(), images.max()) == (0, 16)
    assert set(labels.tolist()) == set(range(10))


def test_held_out_images_are_balanced_and_never_trained_on():
    train, _ = load_digits("train")
    test, labels = load_digits("test")
    assert [int((labels == digit).sum()) for digit in range(10)] == [50] * 10
    assert not {image.tobytes() for image in train} & {image.tobytes() for image in test}


def test_labels_belong_to_their_images():
    train, train_labels = load_digits("train")
    test, labels = load_digits("test")
    means = np.stack([train[train_labels == digit].mean(0) for digit in range(10)])
    nearest = ((test[:, None] - means) ** 2).sum((2, 3)).argmin(1)
    assert (nearest == labels).mean() > 0.85


def test_editing_the_result_does_not_change_the_next_one():
    load_digits("test")[0][:] = 0
    assert load_digits("test")[0].any()


def test_unknown_split_names_the_choices():
    with pytest.raises(ValueError, match="split must be one of 'train', 'test', but got 'val'"):
        load_digits("val")
