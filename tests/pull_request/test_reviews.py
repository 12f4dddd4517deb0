import numpy as np
import pytest

from helpers.pull_request.files import edited, original
from helpers.pull_request.fixes import FIXES, our_test
from helpers.pull_request.pulls import PULLS
from helpers.pull_request.runner import run_tests

APPROVE = {"decision": "approve", "comment": "It looks right."}
OBJECT = {"decision": "Request changes", "comment": "See my test."}
HEAD = "import numpy as np, sprig\nfrom sprig import *\n"


@pytest.mark.parametrize("number", PULLS)
def test_a_patch_changes_several_library_files_and_passes_the_projects_tests(number):
    patch, repair = PULLS[number]
    assert len({edit.path for edit in patch if edit.path.startswith("sprig/")}) > 1
    for edits in (patch, patch + repair):
        run = run_tests(edited(original(), edits), ["tests"])
        assert run.passed and not run.failures


@pytest.mark.parametrize("number", PULLS)
def test_our_review_passes_whatever_the_learner_has_mended_and_the_other_does_not(attempt, number):
    exercise = attempt(f"pull_{number}", FIXES[42])
    verdict = exercise.check(exercise.reference)
    assert verdict and "Compare your comment" in verdict.message
    verdict = exercise.check(APPROVE if PULLS[number].repair else OBJECT)
    assert verdict.status == "not yet" and "Compare your comment" not in verdict.message


def test_another_way_to_show_the_fault_passes(attempt):
    test = """def test_it():
    layer, x = Linear(1, 1), Tensor([[1]], requires_grad=True)
    weight, loss = layer.weight.data.item(), layer(x).sum()
    layer([[1]]).sum().backward()
    SGD(layer, 1).step()
    loss.backward()
    assert x.grad.item() == weight"""
    assert attempt("pull_46", test=HEAD + test).check(OBJECT)


@pytest.mark.parametrize(
    "name, test, words",
    [
        ("pull_46", "", "has no test"),
        ("pull_46", "def test_it(): assert False", "untouched library too"),
        ("pull_46", our_test("t/test_issue_42.py")["t/test_issue_42.py"], "open issues"),
        ("pull_46", "def test_it(): pass", "shows no difference"),
        ("pull_46", "def test_it(): assert not hasattr(Parameter, 'subtract')", "private name"),
        (
            "pull_46",
            "import inspect\ndef test_it(): assert '-=' not in inspect.getsource(Parameter)",
            "never calls the library",
        ),
        ("pull_47", "def test_it(): assert not hasattr(Module, '_found')", "private name"),
        ("pull_49", "def test_it(): assert not hasattr(sprig, 'masks')", "private name"),
    ],
)
def test_a_test_that_shows_no_fault_does_not_count(attempt, name, test, words):
    verdict = attempt(name, test=HEAD + test).check(OBJECT)
    assert verdict.status == "not yet" and words in verdict.sentence, verdict


def test_a_review_needs_a_decision_and_a_comment(attempt):
    exercise = attempt("pull_49")
    assert exercise.check({"decision": ..., "comment": ...}).status == "not attempted"
    for answer in ("approve", None, {"decision": np.ones(3)}, {"decision": "approve"}):
        assert exercise.check(answer).status == "not yet"


def test_the_sound_patch_gives_the_right_gradient_for_any_shape_and_layout():
    test = """def test_it():
    rng = np.random.default_rng(0)
    for _ in range(200):
        data = np.float32(rng.integers(-2, 3, size=rng.integers(0, 6, rng.integers(0, 4))))
        data = np.flip(data.transpose(rng.permutation(data.ndim)))
        x = Tensor(data, requires_grad=True)
        (ReLU()(x) + ReLU()(x)).sum().backward()
        assert x.grad.dtype == np.float32 and np.array_equal(x.grad, 2 * (data > 0))"""
    files = edited(original(), PULLS[49].patch) | {"test_it.py": HEAD + test}
    assert run_tests(files, ["test_it.py"]).passed == ["test_it"]
