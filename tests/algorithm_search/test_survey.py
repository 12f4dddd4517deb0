"""The survey of a learner's own layers, and reading those out of a PyTorch model."""

import random

import numpy as np
import pytest

from helpers.algorithm_search import ALGORITHMS, NETWORK, conv_layer, example
from helpers.algorithm_search.examples import resnet18
from helpers.algorithm_search.figures import survey
from helpers.algorithm_search.pytorch import layers_of, recorded_layers
from helpers.recorded import recording
from tests.course import output_of
from tools.make_algorithm_search_data import record


def rows(layers, **options):
    return [line.split(" | ") for line in lines(layers, **options)[1 : len(layers) + 1]]


def lines(layers, **options):
    return survey(layers, **options).text.splitlines()


def test_a_row_has_each_size_and_what_fits():
    [row] = rows({"ours": example()}, limit=1_254_400)
    assert row == ["ours", "0", "1,254,400", "7,798,784 (over)", "n/a", "direct, gemm"]
    assert rows({"ours": example()}, limit=1e6)[0][-1] == "direct"
    assert [row[0] for row in rows(NETWORK) if row[-1] == "NOTHING"] == ["last"]


def test_on_resnet18_it_names_the_hungriest_layers_and_what_a_limit_excludes():
    shortcut, stem = 4 * 32 * (64 + 128) * 28**2, 4 * 3 * 7**2 * 112**2
    searches, most, batch, excluded, advice = lines(resnet18(32), limit=8_000_000)[-5:]
    assert "pass: 11," in searches
    assert most.startswith(f'Most scratch: "layer2.0.downsample.0" needs {shortcut:,} bytes')
    assert most.endswith(f'"conv1" needs {stem:,} bytes for gemm.')
    assert "batch of 16" in batch and f"{shortcut // 2:,}" in batch
    assert excluded.endswith('gemm for "layer2.0.downsample.0", "layer3.0.downsample.0".')
    assert advice.endswith(f"raise the limit to {shortcut:,}.")
    assert "excludes nothing" in lines(resnet18(32), limit=shortcut)[-1]
    assert "A smaller batch would not" in lines(resnet18(2))[-2]
    assert {row[3] for row in rows(resnet18(32))} == {"n/a"}, "MIOpen had no FFT for these."


def test_the_advice_for_a_network_that_cannot_run_is_the_least_limit_that_lets_it():
    least = 4 * 32 * 27 * 112**3
    assert lines(NETWORK)[-1].endswith(f"raise the limit to {least:,}.")
    assert 'Nothing fits for "last",' in lines(NETWORK, limit=least - 1)[-1]
    assert "excludes nothing" in lines(NETWORK, limit=least)[-1]


def test_layers_that_need_no_scratch_get_no_advice_on_it():
    assert lines({"mix": example(kernel=1)}, limit=0)[-1].startswith("No algorithm needs scratch")


@pytest.mark.parametrize(
    "changes",
    [{"kernel": 3}, {"size": (32, 32)}, {"padding": 0}, {"dtype": "float16"}, {"batch": 528},
     {"batch": 1, "channels": 3}, {"stride": 2}, {"groups": 2}],
)  # fmt: skip
def test_fft_is_counted_only_where_miopen_offered_it(changes):
    [row] = rows({"layer": example(**changes)})
    assert row[3] == "n/a" and "fft" not in row[-1]


def test_our_resnet18_is_what_pytorch_runs(torch):
    nn = torch.nn

    class Block(nn.Module):
        def __init__(self, inputs, outputs):
            super().__init__()
            stride = 1 if inputs == outputs else 2
            self.conv1 = nn.Conv2d(inputs, outputs, 3, stride, 1)
            self.conv2 = nn.Conv2d(outputs, outputs, 3, 1, 1)
            self.downsample = nn.Sequential(*[nn.Conv2d(inputs, outputs, 1, 2)] * (stride - 1))

        def forward(self, x):
            return self.conv2(self.conv1(x)) + self.downsample(x)

    net = nn.Sequential()
    net.conv1, net.pool = nn.Conv2d(3, 64, 7, 2, 3), nn.MaxPool2d(3, 2, 1)
    for i, (inputs, outputs) in enumerate([(64, 64), (64, 128), (128, 256), (256, 512)], 1):
        net.add_module(f"layer{i}", nn.Sequential(Block(inputs, outputs), Block(outputs, outputs)))
    assert layers_of(net, torch.zeros(1, 3, 224, 224)) == resnet18(1)


def test_it_says_whose_formulas_these_are_and_a_name_stays_text():
    shown = survey({"<b>$x$": example(), 7: conv_layer(channels=1, size=(9,), filters=1, kernel=3)})
    assert "not your GPU's" in shown.text and "not your GPU" in shown.markup
    assert "<b>" not in shown.markup


@pytest.mark.parametrize(
    "layers, limit, message",
    [({}, 1, "at least one"), ([example()], 1, "layers must be"), ({"a": 3}, 1, r"layers\['a'\]")]
    + [(NETWORK, limit, "limit must") for limit in (-1, "4GB", float("nan"))],
)
def test_bad_input_is_named(layers, limit, message):
    with pytest.raises(ValueError, match=message):
        survey(layers, limit)


def test_the_recording_is_labelled_and_is_what_the_notebook_is_committed_with(capsys):
    assert list(recorded_layers()) == ["0", "2", "3", "4"]
    assert capsys.readouterr().out in output_of("03", "recorded_layers()")


def test_the_recording_is_what_pytorch_gives(torch):
    found = {name: conv_layer(**fields) for name, fields in record()["layers"].items()}
    assert found == recorded_layers() and recording("algorithm_search")["method"]


@pytest.mark.filterwarnings("ignore:Using padding='same'")
@pytest.mark.parametrize("seed", range(40))
def test_a_layer_has_the_shapes_that_pytorch_uses(torch, seed):
    rng = random.Random(seed)
    axes, groups, transposed = rng.randint(1, 3), rng.randint(1, 2), seed % 4 == 0

    def each(low, high):
        return [rng.randint(low, high) for _ in range(axes)]

    padding = each(0, 1) if transposed else rng.choice([each(0, 2), "same", "valid"])
    conv = getattr(torch.nn, f"Conv{'Transpose' if transposed else ''}{axes}d")(
        2 * groups, 3 * groups, each(1, 3), 1 if padding == "same" else each(1, 2), padding,
        dilation=each(1, 2), groups=groups,
    )  # fmt: skip
    x = torch.zeros(*rng.choice([(), (3,)]), 2 * groups, *each(6, 9))
    [layer] = layers_of(conv, x).values()
    big, small = (t.shape if t.ndim == axes + 2 else (1, *t.shape) for t in (x, conv(x)))
    big, small = (small, big) if transposed else (big, small)
    assert layer.shapes == (big, conv.weight.shape, small)


@pytest.mark.parametrize(
    "axes, settings",
    [(2, {"kernel_size": 5, "padding": 2}), (2, {"kernel_size": (2, 3), "stride": 2}),
     (2, {"kernel_size": 3, "dilation": 2}), (3, {"kernel_size": 3, "padding": 1})],
)  # fmt: skip
def test_gemms_scratch_is_what_pytorchs_own_im2col_allocates(torch, axes, settings):
    conv = getattr(torch.nn, f"Conv{axes}d")(3, 4, bias=False, **settings).double()
    x = torch.zeros(1, 3, *(9, 11, 7)[:axes], dtype=torch.float64)  # no faster library takes this
    with torch.profiler.profile(profile_memory=True) as profile:
        conv(x)
    [layer] = layers_of(conv, x).values()
    allocated = [event.self_cpu_memory_usage for event in profile.events()]
    assert max(allocated) == ALGORITHMS["gemm"].scratch_size(layer)


@pytest.mark.parametrize("stride, extra", [(1, 1), (1, 2), (2, 1), (2, 2), ([3, 1], [1, 2])])
def test_output_padding_adds_no_window_to_a_transposed_layer(torch, stride, extra):
    conv = torch.nn.ConvTranspose2d(2, 3, 3, stride, 1, extra, dilation=3)
    [layer] = layers_of(conv, torch.zeros(1, 2, 6, 7)).values()
    assert layer.output == (6, 7)


def test_a_shared_module_is_listed_once_for_each_shape(torch):
    class Pyramid(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.conv = torch.nn.Conv2d(1, 1, 3, dtype=torch.bfloat16)

        def forward(self, a, b):
            return self.conv(a), self.conv(input=b), self.conv(a)

    inputs = [torch.zeros(1, 1, n, n, dtype=torch.bfloat16) for n in (5, 8)]
    found = {name: (p.size, p.itemsize) for name, p in layers_of(Pyramid(), *inputs).items()}
    assert found == {"conv": ((5, 5), 2), "conv again": ((8, 8), 2)}


def test_the_model_is_left_as_it_was_even_if_it_fails(torch):
    nn = torch.nn
    net = nn.Sequential(nn.Conv2d(1, 2, 3), nn.BatchNorm2d(2), nn.Dropout().eval())
    layers_of(net, torch.ones(2, 1, 5, 5))
    with pytest.raises(RuntimeError):
        layers_of(net, torch.ones(2, 7, 5, 5))
    assert [module.training for module in net.modules()] == [True, True, True, False]
    assert not net[0]._forward_hooks and net[1].num_batches_tracked == 0


@pytest.mark.parametrize("inputs", [[], [(1, 3, 9, 9)], [np.zeros((1, 3, 9, 9))]])
def test_an_input_that_is_no_tensor_is_named(torch, inputs):
    with pytest.raises(ValueError, match="no input is a tensor"):
        layers_of(torch.nn.Conv2d(3, 4, 3), *inputs)


def test_a_model_with_nothing_to_read_says_so(torch):
    with pytest.raises(ValueError, match="No convolution"):
        layers_of(torch.nn.ReLU(), torch.ones(2))
    with pytest.raises(ValueError, match="must be a torch.nn.Module"):
        layers_of(torch.relu, torch.ones(2))


def test_a_subclass_is_read_by_the_convolution_that_it_really_runs(torch):
    nn, functional = torch.nn, torch.nn.functional

    class Causal(nn.Conv1d):
        def forward(self, x):  # which is given as batch, time, channels
            return super().forward(functional.pad(x.transpose(1, 2), (32, 0)))

    class Net(nn.Module):
        def __init__(self):
            super().__init__()
            self.causal, self.head = Causal(4, 8, 3, dilation=16), nn.Conv1d(8, 2, 1)

        def forward(self, x):
            y = self.causal(x)
            return self.training and self.head(y), functional.conv2d(
                x, y[:, :, :3, None][:1, :2], stride=[2]
            )

    found = layers_of(Net(), torch.zeros(2, 20, 4))
    assert {name: layer.shapes for name, layer in found.items()} == {
        "causal": ((2, 4, 52), (8, 4, 3), (2, 8, 20)),
        "head": ((2, 8, 20), (2, 8, 1), (2, 2, 20)),
        "model": ((1, 2, 20, 4), (1, 2, 3, 1), (1, 1, 9, 2)),
    }


def test_a_model_that_changes_itself_is_put_back(torch):
    class Restless(torch.nn.Conv2d):
        def train(self, mode=True):
            self.weight.data += 1  # as a LoRA layer merges its weights
            return super().train(mode)

        def forward(self, x):
            self.bias.data.copy_(x.max())  # as an observer notes its range
            return super().forward(x)

    net = Restless(1, 1, 3)
    before = {name: value.clone() for name, value in net.state_dict().items()}
    layers_of(net, torch.ones(1, 1, 5, 5))
    torch.testing.assert_close(net.state_dict(), before)


def test_a_scripted_part_is_said_to_be_left_out(torch):
    scripted = torch.jit.script(torch.nn.Conv2d(2, 2, 1))
    model = torch.nn.Sequential(torch.nn.Conv2d(1, 2, 1), scripted)
    with pytest.warns(UserWarning, match="TorchScript .* are left out"):
        assert list(layers_of(model, torch.ones(1, 1, 2, 2))) == ["0"]
