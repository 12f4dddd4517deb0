"""saved_by and the recordings, against PyTorch itself."""

import copy
import dataclasses
import json
import sys
from collections import deque
from pathlib import Path

import pytest

from helpers.recorded import recording
from helpers.saved_tensors import figures
from helpers.saved_tensors.pytorch.chart import MAX_BARS, rows, total
from helpers.saved_tensors.pytorch.saved import Kept, blocks, grouped, kept
from tools.make_saved_by import record


def network(torch):
    nn = torch.nn
    torch.manual_seed(0)

    def block(width):
        return nn.Sequential(
            nn.Conv2d(width, 4, 3), nn.BatchNorm2d(4), nn.ReLU(inplace=True), nn.Dropout()
        )

    return nn.Sequential(block(3), block(4), nn.Flatten(), nn.Linear(16, 2)), torch.rand(5, 3, 6, 6)


def transformer(torch):
    layer = torch.nn.TransformerEncoderLayer(8, 2, 16, batch_first=True)
    return torch.nn.TransformerEncoder(layer, 3), torch.rand(2, 5, 8)


def bytes_in_graph(torch, y):
    """A second derivation: walk the graph, and read each node's saved fields."""
    storages, seen, waiting = {}, set(), [y.grad_fn]
    while waiting:
        node = waiting.pop()
        if node is not None and node not in seen:
            seen.add(node)
            waiting += [parent for parent, _ in node.next_functions]
            for value in (getattr(node, name) for name in dir(node) if name.startswith("_saved_")):
                if isinstance(value, torch.Tensor) and value.ndim:
                    storages[value.untyped_storage().data_ptr()] = value.untyped_storage().nbytes()
    return sorted(filter(None, storages.values()))


@pytest.mark.parametrize("make", [network, transformer])
def test_the_buffers_are_those_in_the_graph(torch, make):
    model, x = make(torch)
    assert sorted(each.bytes for each in kept(model, [x])) == bytes_in_graph(torch, model(x))


def test_shared_storage_counts_once_and_weights_stand_apart(torch):
    nn = torch.nn
    model = nn.Sequential(nn.Linear(3, 5), nn.LayerNorm(5), nn.ReLU(), nn.Linear(5, 2))
    found = kept(model, [torch.ones(4, 3)])
    assert Kept("activation", "relu, linear", (4, 5), "float32", 80) in found
    assert Kept("weight", "3.weight", (2, 5), "float32", 40) in found
    totals = [total(found, kind) for kind in ("input", "activation", "weight")]
    assert totals == [48, 80 + 2 * 16 + 80, 2 * 20 + 40]


def test_a_view_holds_its_whole_buffer_and_a_dropped_branch_holds_nothing(torch):
    def f(x):
        x.exp()
        return (x + 1)[:2].sin()

    found = kept(f, [torch.ones(100, dtype=torch.float64, requires_grad=True)])
    assert found == [Kept("activation", "sin (a view)", (2,), "float64", 800)]


def test_repeated_nested_and_sparse_inputs_and_closed_over_weights(torch):
    w, x = torch.ones(3, 3, requires_grad=True), torch.ones(3, 3, requires_grad=True) + 1
    found = kept(lambda a, more: (a * more["b"]) @ w, [x, {"b": x}])
    assert sorted(each.kind for each in found) == ["activation", "input", "weight"]
    for sparse in (torch.eye(3).to_sparse(), torch.eye(3).to_sparse_csr()):
        assert total(kept(lambda s=sparse: torch.sparse.mm(s, w), []), "weight") >= 12 + 48


@pytest.mark.parametrize("make, count", [(network, 2), (transformer, 3)])
def test_our_checkpoints_keep_what_real_ones_do(torch, make, count):
    from torch.utils.checkpoint import checkpoint

    model, x = make(torch)
    ours, plain = kept(model, [x], checkpoints=True), kept(model, [x])
    assert len(blocks(model)) == count
    for block in blocks(model):
        block.forward = lambda *a, f=block.forward, **k: checkpoint(f, *a, use_reentrant=False, **k)
    real = kept(model, [x])
    assert sorted((k.kind, k.bytes) for k in ours) == sorted((k.kind, k.bytes) for k in real)
    assert 0 < total(real, "activation") < total(plain, "activation")


@pytest.mark.parametrize(
    "wrap", [lambda m: m, lambda m: m.forward, lambda m: lambda x: m(x.mul_(2)).sum()]
)
def test_the_model_is_left_as_it_was(torch, wrap):
    model, x = network(torch)
    model(x).sum().backward()
    pending = model(x).sum()
    state, x_before, rng = copy.deepcopy(model.state_dict()), x.clone(), torch.get_rng_state()
    grads = [p.grad.clone() for p in model.parameters()]
    figures.saved_by(wrap(model), x)
    torch.testing.assert_close(model.state_dict(), state, rtol=0, atol=0)
    torch.testing.assert_close([p.grad for p in model.parameters()], grads, rtol=0, atol=0)
    assert torch.equal(x, x_before) and torch.equal(torch.get_rng_state(), rng)
    assert all(m.training and "forward" not in vars(m) for m in model.modules())
    pending.backward()  # no version has moved


def test_state_of_every_kind_is_put_back_after_an_error_too(torch):
    class Stateful(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.table = torch.nn.Embedding.from_pretrained(torch.ones(2, 4), False, max_norm=1)
            self.register_buffer("average", torch.zeros(4))
            self.register_buffer("latest", torch.zeros(1))
            self.calls, self.seen = 0, []

        def forward(self, words):
            self.latest = y = self.table(words)
            self.average.add_(y[0])
            self.calls += 1
            self.seen.append(y)
            self.zero_grad()
            raise KeyError("mine")

    model = Stateful()
    model.table.weight.grad = grad = torch.ones(2, 4)
    state = copy.deepcopy(model.state_dict())
    with pytest.raises(KeyError, match="mine"):
        figures.saved_by(model, torch.tensor([1]))
    torch.testing.assert_close(model.state_dict(), state, rtol=0, atol=0)
    assert (model.calls, model.seen, model.average.requires_grad) == (0, [], False)
    assert model.table.weight.grad is grad
    assert not torch.nn.modules.module._global_forward_pre_hooks


def test_statistics_that_a_function_closes_over_are_put_back(torch):
    mean, variance = torch.zeros(3), torch.ones(3)
    x = torch.rand(4, 3, requires_grad=True)
    figures.saved_by(lambda x: torch.nn.functional.batch_norm(x, mean, variance, training=True), x)
    assert (mean.tolist(), variance.tolist(), x.grad) == ([0] * 3, [1] * 3, None)


def test_what_cannot_be_measured_is_said(torch):
    model, x = torch.nn.Linear(2, 2), torch.ones(1, 2)
    with pytest.raises(ValueError, match="f must be a PyTorch module or a function"):
        figures.saved_by(model(x), x)
    with pytest.raises(ValueError, match="forward pass only"):
        figures.saved_by(lambda x: model(x).sum().backward(), x)
    assert model.weight.grad is None
    with pytest.raises(ValueError, match="weight is lazy"):
        figures.saved_by(torch.nn.LazyLinear(2), x)
    with pytest.raises(ValueError, match="must return a model and its inputs"):
        figures.saved_or_recorded(lambda: model)
    assert "requires_grad=True" in figures.saved_by(torch.sin, x).caption
    with torch.no_grad():
        assert "8 of inputs" in figures.saved_by(model, x).caption


def test_a_flat_chain_is_cut_as_in_the_recorded_checkpoints(torch):
    real = {r["segment_length"]: r for r in recording("saved_tensors")["pytorch"]["checkpoint"]}
    before, after = (4 * real[k]["activations_alive_after_forward"] for k in (None, 4))
    chain = torch.nn.Sequential(*(torch.nn.Tanh() for _ in range(16)))
    caption = figures.saved_by(chain, torch.ones(1, requires_grad=True)).caption
    assert f"keeps {before} bytes" in caption and f"4 blocks would keep {after} bytes" in caption


def test_a_compiled_model_is_measured_uncompiled(torch):
    model, x = network(torch)
    found = kept(torch.compile(model, backend="eager"), [x])
    assert [(k.kind, k.bytes) for k in found] == [(k.kind, k.bytes) for k in kept(model, [x])]


def test_a_large_model_is_summarised_with_no_byte_lost():
    layers = [Kept("weight", f"layers.{i}.w", (2,), "float32", 8) for i in range(30)]
    assert rows(layers) == {"layers.*.w: 30 × [2] float32": 240}
    many = [Kept("activation", "relu", (n,), "uint8", n) for n in range(1, 101)]
    assert len(rows(many)) == MAX_BARS + 1 and sum(rows(many).values()) == 5050


def test_with_no_pytorch_the_recording_is_labelled(monkeypatch):
    def three_blocks():
        raise AssertionError("It cannot run.")

    monkeypatch.setitem(sys.modules, "torch", None)
    caption = figures.saved_or_recorded(three_blocks).caption
    assert caption.startswith("Recorded with PyTorch 2.13.0") and "%pip install torch" in caption
    assert "nothing to measure" in figures.saved_or_recorded(lambda: None).text
    with pytest.raises(ModuleNotFoundError, match="%pip install torch"):
        figures.saved_by(abs, 1)


def test_the_worked_example_is_as_recorded(torch):
    assert json.loads(json.dumps(record())) == recording("saved_tensors", "saved_by")


def test_gelu_needs_two_buffers_where_relu_needs_one(torch):
    def wide(activation):
        model = torch.nn.Sequential(torch.nn.Linear(2, 8), activation, torch.nn.Linear(8, 2))
        return [k.name for k in kept(model, [torch.ones(1, 2)]) if k.kind == "activation"]

    assert (wide(torch.nn.ReLU()), wide(torch.nn.GELU())) == (["relu, linear"], ["gelu", "linear"])


@pytest.mark.parametrize("name", figures.TFJS_SAVES)
def test_the_table_of_what_pytorch_saves(torch, name):
    x = torch.ones(2, requires_grad=True)
    more = {"add": [x], "mul": [x], "tile": [(2,)]}.get(name, [])
    kinds = {k.kind for k in kept(getattr(torch, name), [x, *more])}
    said = figures.pytorch_saves(name)
    assert kinds == {"input": {"input"}, "output": {"activation"}}.get(said, set())


@pytest.mark.parametrize("case", ["input of square", "input of exp", "output of exp"])
def test_the_recorded_writes_in_place(torch, case):
    real = recording("saved_tensors")["pytorch"]["cases"][f"add 1 in place to the {case}"]
    x = torch.tensor([1.0, 2, 3], requires_grad=True)
    h = x + 0
    y = getattr(torch, case.split()[-1])(h)
    (h if "input" in case else y).add_(1)
    try:
        assert torch.autograd.grad(y.sum(), x)[0].tolist() == pytest.approx(real)
    except RuntimeError as error:
        assert real.startswith(f"ERROR {str(error).partition(':')[0]}")


def test_a_lone_block_is_named_and_nothing_is_claimed_of_the_peak(torch):
    nn = torch.nn
    layer = nn.TransformerEncoderLayer(8, 2, 16, batch_first=True)
    caption = figures.saved_by(layer, torch.ones(2, 16, 8)).caption
    assert "round part self_attn" in caption and "peak" not in caption
    flat = nn.Sequential(nn.Linear(4, 4), nn.ReLU(), nn.Linear(4, 4))
    caption = figures.saved_by(flat, torch.ones(2, 4)).caption
    assert caption.endswith("would not help. Checkpoints round other parts were not tried.")


def three_blocks(torch):
    """On these 16 rows, each block saves 512 bytes of input and 2,048 of relu's output."""
    nn = torch.nn
    parts = [nn.Sequential(nn.Linear(8, 32), nn.ReLU(), nn.Linear(32, 8)) for _ in range(3)]
    return nn.Sequential(*parts), torch.ones(16, 8)


@pytest.mark.parametrize(
    "wrap",
    [
        lambda torch, m: lambda x: m(x).sum(),
        lambda torch, m: m.forward,
        lambda torch, m: lambda x: m[2](m[1](m[0](x))),
        lambda torch, m: torch.vmap(m),
    ],
)
def test_blocks_are_found_behind_a_function(torch, wrap):
    model, x = three_blocks(torch)
    caption = figures.saved_by(wrap(torch, model), x).caption
    assert "keeps 7,168 bytes" in caption and "each of 3 blocks would keep 1,024 bytes" in caption
    assert all("forward" not in vars(m) for m in model.modules())


def test_a_flat_chain_is_cut_behind_a_function_too(torch):
    chain = torch.nn.Sequential(*(torch.nn.Tanh() for _ in range(16)))
    x = torch.ones(1, requires_grad=True)
    assert figures.saved_by(lambda x: chain(x), x).caption == figures.saved_by(chain, x).caption
    assert "forward" not in vars(chain)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "hide",
    [
        lambda torch, m: torch.jit.script(m),
        lambda torch, m: torch.fx.symbolic_trace(m),
        lambda torch, m: torch.jit.trace(m, torch.ones(16, 8)),
    ],
)
def test_nothing_is_claimed_of_blocks_that_no_checkpoint_reached(torch, hide):
    model, x = three_blocks(torch)
    caption = figures.saved_by(hide(torch, model), x).caption
    assert "keeps 7,168 bytes" in caption and "cannot tell" in caption and "help" not in caption


def test_a_function_with_no_blocks_is_not_told_that_checkpoints_are_useless(torch):
    caption = figures.saved_by(lambda x: x.exp().exp(), torch.ones(2, requires_grad=True)).caption
    assert "found no blocks, so it cannot tell" in caption


def test_a_gradient_inside_the_forward_pass(torch):
    model, x = three_blocks(torch)

    def slope(x):
        return torch.autograd.grad(model(x).sum(), x, create_graph=True)[0]

    x.requires_grad_()
    assert sorted(each.bytes for each in kept(slope, [x])) == bytes_in_graph(torch, slope(x))
    assert "takes a gradient inside its forward pass" in figures.saved_by(slope, x).caption


def test_what_save_on_cpu_holds_is_counted(torch):
    model, x = three_blocks(torch)

    def offloaded(x):
        with torch.autograd.graph.save_on_cpu():
            return model(x)

    caption = figures.saved_by(offloaded, x).caption
    assert "at least 7,168 bytes" in caption and "cannot see all" in caption


def test_what_a_selective_checkpoint_holds_is_counted(torch):
    from torch.utils.checkpoint import checkpoint, create_selective_checkpoint_contexts

    def products():
        return create_selective_checkpoint_contexts([torch.ops.aten.addmm.default])

    model, x = three_blocks(torch)
    figure = figures.saved_by(
        lambda x: checkpoint(model, x, use_reentrant=False, context_fn=products).sum(), x
    )
    assert f"at least {3 * (2048 + 512):,} bytes" in figure.caption


def test_a_tensor_on_ctx_is_counted_and_one_on_the_module_is_not(torch):
    class Triple(torch.autograd.Function):
        @staticmethod
        def forward(ctx, x):
            ctx.double = x * 2
            return x * 3

    class Model(torch.nn.Module):
        def forward(self, x):
            self.latest = torch.zeros(100)
            elsewhere.append(torch.zeros(50))
            return Triple.apply(x)

    elsewhere = []
    assert total(kept(Model(), [torch.ones(5, requires_grad=True)]), "activation") == 20


def test_inputs_in_a_dataclass_are_inputs(torch):
    batch = dataclasses.make_dataclass("Batch", ["x"])(torch.ones(3, requires_grad=True) * 2)
    assert kept(lambda b: b.x.sin(), [batch]) == [Kept("input", "sin", (3,), "float32", 12)]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "make, words",
    [
        (lambda torch, m, x: (m, x.numpy()), "Input 1 is of type ndarray.*torch.as_tensor"),
        (lambda torch, m, x: (m, x.tolist()), "Input 1 is of type list"),
        (lambda torch, m, x: (m,), "given no input"),
        (lambda torch, m, x: (torch.nn.ReLU, x), "got its class"),
        (lambda torch, m, x: (m, (row for row in x)), "cannot be copied"),
        (lambda torch, m, x: (m, torch.nested.nested_tensor([x, x[:3]])), "nested tensor"),
        (lambda torch, m, x: (torch.func.grad(lambda x: m(x).sum()), x), "torch.func.grad"),
        (lambda torch, m, x: (lambda x: torch.cond(x.sum() > 0, m, m, (x,)), x), "inside cond"),
    ],
)
def test_a_refusal_names_its_cause(torch, make, words):
    with pytest.raises(ValueError, match=words):
        figures.saved_by(*make(torch, *three_blocks(torch)))


def test_the_models_own_error_keeps_its_type_and_says_whose_it_is(torch):
    with pytest.raises(RuntimeError, match="(?s)shapes.*raised in the model's forward pass"):
        figures.saved_by(torch.nn.Linear(2, 2), torch.ones(3))


def test_the_manuals_example_prints_what_the_manual_says(torch):
    manual = (Path(__file__).parents[2] / "docs" / "saved-by.md").read_text(encoding="utf-8")
    *setup, last = manual.split("```")[1].removeprefix("python").strip().splitlines()
    names = {}
    exec("\n".join(setup), names)
    quoted = [line.removeprefix("> ") for line in manual.splitlines() if line.startswith("> ")]
    assert eval(last, names).caption == " ".join(quoted)


def test_the_blocks_of_a_flat_model_can_really_be_checkpointed(torch):
    from torch.utils.checkpoint import checkpoint

    nn = torch.nn
    pairs = [(nn.Linear(8, 8), nn.ReLU(inplace=True)) for _ in range(4)]
    model, x = nn.Sequential(*sum(pairs, ()), nn.Linear(8, 1)), torch.ones(16, 8)
    assert "each of 3 blocks" in figures.saved_by(model, x).caption
    for block in grouped(model):
        x = checkpoint(block, x, use_reentrant=False)
    x.sum().backward()
    assert all(weight.grad is not None for weight in model.parameters())


def test_a_block_that_writes_over_its_input_gets_no_figure_for_checkpoints(torch):
    nn = torch.nn
    first, second = nn.Linear(8, 8), nn.Sequential(nn.ReLU(inplace=True), nn.Linear(8, 8))
    caption = figures.saved_by(nn.Sequential(first, second), torch.ones(2, 8)).caption
    assert "writes over its own input" in caption and "would keep" not in caption


def test_what_a_module_holds_in_nested_containers_is_put_back(torch):
    @dataclasses.dataclass
    class Cache:
        keys: list
        calls: int = 0

    class Remembers(torch.nn.Linear):
        def forward(self, x):
            y = super().forward(x)
            for listed in (self.nested["k"], self.recent, self.pair[0], self.cache.keys):
                listed.append(y)
            self.shapes.add(y.shape)
            self.cache.calls += 1
            return y

    model = Remembers(2, 2)
    held = {"nested": {"k": []}, "recent": deque([1], 1), "pair": ([],), "shapes": set()}
    held["cache"] = Cache([])
    vars(model).update(copy.deepcopy(held))
    figures.saved_by(model, torch.ones(1, 2))
    assert {name: getattr(model, name) for name in held} == held
