"""A reason for `a1 = approve`, which fails in the learner's cell before any check can run."""

from typing import Any

from IPython.display import display

from helpers.kit import Verdict
from helpers.kit.ledger import notebook_shell

APPROVALS = ("approve", "approved")


def watch_for_missing_quotes() -> None:
    if shell := notebook_shell():
        shell.events.register("post_run_cell", _explain)


def _explain(result: Any) -> None:
    error = getattr(result, "error_in_exec", None)
    if isinstance(error, NameError) and (error.name or "").lower() in APPROVALS:
        words = (
            f"Python took `{error.name}` for the name of a variable. To approve a patch, write "
            'the word in quotes: `"approve"`.'
        )
        display(Verdict("not attempted", words, heading="Not checked"))
