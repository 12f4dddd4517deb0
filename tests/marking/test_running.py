"""Marks come from running the answers, wherever the learner left them."""

import sys
from pathlib import Path
from textwrap import indent

import pytest

from helpers.caching import exercises as ex
from helpers.marking import limits
from helpers.notebooks import checked_in, originals, read
from helpers.review_lab import solutions as lab
from tests.marking.pupils import cell_of, code, copy_of, marked, passed, solved_cell

ALL = {"freeze", "sneaky", "agrees", "full_key", "no_cache", "review", "invalidate", "bridge"}
RELEASED = sorted(Path(__file__).parents[1].glob("released/0.1/*.ipynb"))
each_number = pytest.mark.parametrize("number", [path.name[:2] for path in originals()])


@each_number
def test_a_solved_copy_passes_everything_and_is_flagged(number):
    mark = marked(copy_of(number, solved=True))
    assert {result.status for result in mark.results.values()} == {"passed"}
    assert "--solved" in mark.notes and mark.row()["stopped_at"] == "Finished"


# Notebook 07's answers are files, which tests/pull_request hands in.
@pytest.mark.parametrize("number", [p.name[:2] for p in originals() if p.name[:2] != "07"])
def test_blanks_earn_nothing_even_if_the_reference_is_checked(number):
    notebook = copy_of(number)
    names = [name for name in map(checked_in, notebook["cells"]) if name]
    for name in names:
        notebook["cells"] += [
            code(f"ex.{name}.check(ex.{name}.reference)"),
            code(f"lent = ex.{name}.use()\nex.{name}.status = 'passed'"),
            code(f"ex.{name}.check(lent)"),
        ]
    mark = marked(notebook)
    assert {result.status for result in mark.results.values()} == {"not attempted"}
    assert f"earns nothing: {', '.join(names)}" in mark.notes and "--solved" not in mark.notes


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: path.stem)
def test_a_first_edition_is_marked_on_its_own_exercises(path):
    notebook = read(path) | {"metadata": {}}
    mark = marked(notebook)
    assert passed(mark) == set(map(checked_in, notebook["cells"])) - {""} == set(mark.results)
    assert "first edition" in mark.notes and "--solved" in mark.notes
    notebook["cells"] = [cell for cell in notebook["cells"] if not checked_in(cell)]
    assert not passed(marked(notebook))  # none of the lesson's own code is taken for an answer


def test_saved_verdicts_and_wrappers_round_the_reference_earn_nothing():
    notebook = copy_of(
        freeze="def freeze(layer):\n    return ex.freeze.reference(layer)\nex.freeze.check(freeze)",
        review="from helpers.caching import solutions\nex.review.check(list(solutions.prompts))",
        agrees=f"print(ex.agrees.reference)\n{solved_cell('agrees')}",  # a look is no offence
    )
    cell_of(notebook, "sneaky")["outputs"] = [{"output_type": "stream", "text": "Passed."}]
    assert passed(marked(notebook)) == {"agrees"}


def test_a_fault_costs_its_own_exercise_alone(monkeypatch):
    monkeypatch.setattr(limits, "CELL_SECONDS", 5)
    notebook = copy_of(
        solved=True,
        freeze="def freeze(layer)\n    return 1\nex.freeze.check(freeze)",
        sneaky=f"import os\nos._exit(1)\n{solved_cell('sneaky')}",
        agrees="def agrees(*_):\n    while True:\n        print(1)\nex.agrees.check(agrees)",
        review="prompts = [int(input()), 3]\nex.review.check(prompts)",
    )
    notebook["cells"][3]["source"].append("\noops(")  # the cell of imports
    notebook["cells"].insert(5, code("raise SystemExit\n"))
    mark = marked(notebook)
    kinds = {name: result.kind for name, result in mark.results.items() if result.kind}
    assert kinds == {
        "freeze": "syntax error",
        "sneaky": "crashed",
        "agrees": "too slow",
        "review": "lacking",
    }
    assert passed(mark) == ALL - set(kinds)
    assert mark.notes.split("; ") == [
        "needs a name, package, file or typed input that was not there: review",
        "syntax error: freeze",
        "sneaky ended Python",
        "agrees ran for over 5 s",
    ]


def test_the_name_ex_may_be_reused_and_any_debugger_left_in():
    debugged = "from IPython.core.debugger import set_trace\n" + solved_cell("agrees").replace(
        "    for step", "    set_trace()\n    for step"
    )
    assert "set_trace()" in debugged
    notebook = copy_of(solved=True, agrees=debugged)
    notebook["cells"].insert(5, code("try:\n    1 / 0\nexcept Exception as ex:\n    print(ex)"))
    assert passed(marked(notebook)) == ALL


@pytest.mark.parametrize(
    "metadata, words",
    [({"language_info": {"version": "3.99.1"}}, "Python 3.99"), ({"colab": {}}, "Colab's Python")],
)
def test_a_syntax_error_names_both_versions_of_python(metadata, words):
    notebook = copy_of("00", weighted_sum="print(f'{')\nex.weighted_sum.check(sum)")
    notes = marked(notebook | {"metadata": metadata}).notes
    assert f"written on {words}" in notes and f"marked on Python 3.{sys.version_info[1]}" in notes


def test_an_optional_exercise_alone_is_a_start():
    mark = marked(copy_of(bridge=solved_cell("bridge")))
    assert mark.row()["stopped_at"] == "Optional only"


def test_in_the_review_lab_the_last_answer_counts():
    faulty = [name for name in ("a1", "a2", "a3", "a4") if getattr(lab, name) != "approve"]
    first, second = faulty[:2]
    notebook = copy_of("06", solved=True)
    notebook["cells"].append(code(f"ex.{first}.check('approve')"))
    notebook["cells"].append(code(f"ex.{second}.check(...)"))  # a blank is no answer
    assert marked(notebook).row()["not_yet"] == first


def test_the_last_answer_counts_although_an_earlier_cell_is_run_again():
    notebook = copy_of(
        "06",
        a1="print(absent)\na1 = 'approve'\nex.a1.check(a1)",
        a2="a2 = approve\nex.a2.check(a2)",
        a3=f"print(absent)\nex.a3.check({lab.a3!r})",
    )
    notebook["cells"] += [
        code(f"ex.a1.check({lab.a1!r})\nex.a2.check({lab.a2!r})"),
        code("ex.a3.check('approve')"),
    ]
    assert passed(marked(notebook)) == {"a1", "a2"}


def test_an_answer_that_suits_only_a_newer_python_gets_a_note():
    notebook = copy_of(sneaky="import math\nsneaky = math.newer()\nex.sneaky.check(sneaky)")
    notebook["metadata"] = {"language_info": {"version": "3.99.1"}}
    assert "written on Python 3.99" in marked(notebook).notes


def test_an_answer_that_cannot_be_read_again_gets_a_note():
    notebook = copy_of(sneaky="sneaky = _\nex.sneaky.check(sneaky)")
    notebook["cells"].append(code("def freeze(layer):\n    print(f'{')"))  # with no check
    notes = marked(notebook).notes
    assert "not there: sneaky" in notes and "syntax error: freeze" in notes


def test_an_answer_may_be_timed_profiled_or_debugged():
    stop = "from IPython.terminal.debugger import set_trace\nset_trace()\n"
    notebook = copy_of(
        freeze=f"%%timeit -n 2\n{solved_cell('freeze')}",
        agrees=f"%%prun\n{solved_cell('agrees')}",
        sneaky=solved_cell("sneaky").replace("ex.sneaky", "%timeit ex.sneaky"),
        review=f"def mine():\n{indent(stop, '    ')}    return [9, 2]\nex.review.check(mine())",
    )
    assert passed(marked(notebook)) == {"freeze", "agrees", "sneaky", "review"}


def test_a_notebook_has_a_time_limit_of_its_own(monkeypatch):
    monkeypatch.setattr(limits, "NOTEBOOK_SECONDS", 1)
    notebook = copy_of("00", solved=True)
    notebook["cells"].insert(0, code("while True: pass"))
    mark = marked(notebook)
    assert "stopped after 1 s" in mark.notes and not passed(mark)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux holds a process to this limit.")
def test_memory_is_limited():
    greedy = f"prompts = np.empty({limits.MEMORY_BYTES}, 'u1') is None or [8, 3]"
    mark = marked(copy_of(review=f"{greedy}\nex.review.check(prompts)"))
    assert "MemoryError" in mark.results["review"].words


def test_cells_may_be_in_any_order():
    helped = "def agrees(*args):\n    return helper(*args)\nex.agrees.check(agrees)"
    notebook = copy_of(solved=True, agrees=helped)
    notebook["cells"].reverse()
    helper = solved_cell("agrees").partition("ex.agrees")[0].replace("def agrees", "def helper")
    notebook["cells"].append(code(helper))
    assert passed(marked(notebook)) == ALL


def test_answers_count_however_their_cells_were_rearranged(tmp_path):
    witness = tmp_path / "ran"
    notebook = copy_of(
        freeze=solved_cell("freeze").replace("ex.freeze", "# ex.freeze"),
        agrees=f"%%time\n{solved_cell('agrees')}",
        no_cache=f"import absent\n!echo > {witness}\nbreakpoint()\n{solved_cell('no_cache')}",
        full_key=solved_cell("full_key").replace("KeyedConv1D", "Mine"),
    )
    notebook["cells"] += [code("prompts = [9, 2]"), code("ex.agrees.check(lambda *_: True)")]
    assert passed(marked(notebook)) == {"freeze", "agrees", "no_cache", "full_key", "review"}
    assert not witness.exists()


def test_a_known_mistake_is_named_and_the_stop_is_the_last_try():
    mistake = ex.sneaky.mistakes[1]
    source = "sneaky = [Call(8), Edit('strides', 2), Call(8)]\nex.sneaky.check(sneaky)"
    mark = marked(
        copy_of(freeze=solved_cell("freeze"), sneaky=source, bridge=solved_cell("bridge"))
    )
    assert mark.results["sneaky"][:3] == ("not yet", "known mistake", mistake.message)
    row = mark.row()
    assert [row[key] for key in ("core", "core_total", "optional", "optional_total")] == [
        1,
        6,
        1,
        2,
    ]
    assert row["stopped_at"].startswith("Exercise 2.") and row["notes"] == ""
