"""The operators against PyTorch's recorded results."""

import numpy as np
import pytest

from helpers.group_conv import ConvOpAfter, ConvOpBefore, ConvOpNative, ConvOpPerImage, MIOpen
from helpers.group_conv.data import recorded
from helpers.group_conv.model.memory import packed

CASES = recorded()["cases"]


@pytest.mark.parametrize("fastest", ["gemm", "direct"])
@pytest.mark.parametrize("version", [ConvOpPerImage, ConvOpNative, ConvOpAfter])
def test_the_sound_versions_match_every_case(version, fastest):
    assert len(CASES) == 37
    for case in CASES:
        op = version(**case["settings"], miopen=MIOpen(fastest))
        assert op(case["x"], case["w"]).tolist() == case["y"]


@pytest.mark.parametrize("case", CASES)
def test_the_old_loop_matches_only_with_one_image_or_one_group(case):
    y = ConvOpBefore(**case["settings"])(case["x"], case["w"])
    assert (y.tolist() == case["y"]) == (len(y) == 1 or case["settings"]["group"] == 1)


@pytest.mark.parametrize("case", CASES)
def test_a_group_keeps_the_strides_of_the_whole_tensor(case):
    assert list(packed(np.shape(case["x"]))) == case["group_strides"]
