"""Remake lesson 2's photographs and recordings: `python -m tools.make_group_conv_data`.

Needs scikit-image and PyTorch.
"""

import itertools
import json
from pathlib import Path
from typing import Any

import numpy as np

FOLDER = Path(__file__).parents[1] / "helpers" / "group_conv" / "data"
METHOD = (
    "torch.nn.functional.conv2d in PyTorch {version} on a CPU, float32, on seeded whole numbers, "
    "so results are exact. Arrays are channels first. group_strides is the stride() of the slice "
    "of x that holds group 0. library_calls counts, with torch.profiler, the calls of "
    "aten::_slow_conv2d_forward with oneDNN switched off and of aten::mkldnn_convolution with it "
    "on, for x of shape (8, 32, 16, 16) and 32 filters of 3 x 3. Neither Caffe2 nor MIOpen was run."
)


def photos() -> np.ndarray:
    from skimage import data, transform

    pictures = [transform.resize(p, (66, 100)) for p in (data.chelsea(), data.coffee())]
    return np.ascontiguousarray(np.moveaxis(np.round(255 * np.stack(pictures)), -1, 1), np.uint8)


def case(x: np.ndarray, w: np.ndarray, groups: int, stride: int, pad: int) -> dict[str, Any]:
    import torch

    tx, tw = torch.tensor(x, dtype=torch.float32), torch.tensor(w, dtype=torch.float32)
    y = torch.nn.functional.conv2d(tx, tw, stride=stride, padding=pad, groups=groups)
    settings = {"group": groups, "stride": stride, "pad": pad}
    arrays = {"x": x.tolist(), "w": w.tolist(), "y": y.int().tolist()}
    return {"settings": settings, "group_strides": tx[:, : w.shape[1]].stride(), **arrays}


def cases() -> list[dict[str, Any]]:
    rng = np.random.RandomState(0)  # unlike Generator, the same stream in every NumPy release
    found = [
        case(np.arange(1, 5).reshape(2, 2, 1, 1), np.reshape([10, 100], (2, 1, 1, 1)), 2, 1, 0)
    ]
    for batch, groups, stride, pad in itertools.product([1, 2, 3], [1, 2, 4], [1, 2], [0, 1]):
        c, m, r, s = rng.randint(1, [3, 3, 4, 4])
        x = rng.randint(-5, 6, (batch, groups * c, 3, 4))
        found.append(case(x, rng.randint(-5, 6, (groups * m, c, r, s)), groups, stride, pad))
    return found


def library_calls(groups: int) -> dict[str, int]:
    import torch

    x, w, calls = torch.ones(8, 32, 16, 16), torch.ones(32, 32 // groups, 3, 3), {"groups": groups}
    for label, op in {"fallback": "_slow_conv2d_forward", "onednn": "mkldnn_convolution"}.items():
        with torch.backends.mkldnn.flags(label == "onednn"), torch.profiler.profile() as profile:
            torch.nn.functional.conv2d(x, w, groups=groups)
        calls[label] = sum(event.name == f"aten::{op}" for event in profile.events())
    return calls


def channels_last() -> dict[str, Any]:
    import torch

    tensor = torch.arange(24.0).reshape(1, 3, 2, 4).to(memory_format=torch.channels_last)
    return {
        "method": "torch.arange(24.0).reshape(1, 3, 2, 4).to(memory_format=torch.channels_last) "
        "on a CPU. storage is its memory, in order; stride and storage_offset count elements.",
        "version": ".".join(torch.__version__.split(".")[:2]),
        "dtype": str(tensor.dtype).removeprefix("torch."),
        "element_size": tensor.element_size(),
        "shape": list(tensor.shape),
        "stride": list(tensor.stride()),
        "storage_offset": tensor.storage_offset(),
        "storage": tensor.as_strided((tensor.numel(),), (1,)).tolist(),
    }


def save(name: str, recording: dict[str, Any]) -> None:
    text = json.dumps(recording, separators=(",", ":")).replace('{"settings"', '\n{"settings"')
    (FOLDER / f"{name}.json").write_text(text + "\n", encoding="utf-8", newline="\n")


def main() -> None:
    import torch

    np.save(FOLDER / "photos.npy", photos())
    recording = {
        "method": METHOD.format(version=torch.__version__),
        "library_calls": [library_calls(groups) for groups in (1, 4, 32)],
        "cases": cases(),
    }
    save("recorded", recording)
    save("channels_last", channels_last())


if __name__ == "__main__":
    main()
