"""An IPython extension for new kernels, in which no cell has yet imported the course."""

from typing import Any


def load_ipython_extension(shell: Any) -> None:
    shell.set_custom_exc((NameError,), remind)


def remind(shell: Any, kind: type, error: NameError, stack: Any, **_: Any) -> None:
    """A saved notebook looks as if it had been run, so a missing name comes as a surprise."""
    if kind is NameError:
        error.add_note(
            f"If an earlier cell defines `{error.name}`, it has not run since the kernel started. "
            "Choose Run > Run All Above Selected Cell, and then run this one again."
        )
    shell.showtraceback((kind, error, stack), running_compiled_code=True)
