"""A learner's prints: kept for the verdict, but never without limit."""

import contextlib
import functools
import inspect
import io
import sys
from collections.abc import Callable, Iterator
from typing import Any, TextIO

MAX_PRINTED = 700  # characters
DEBUGGERS = ("pdb", "bdb", "cmd", "IPython.core.debugger")


class Capped(io.TextIOBase):
    """Keeps the start of what is written. Once a debugger speaks, it lets everything through."""

    def __init__(self) -> None:
        self.kept, self.dropped = "", 0
        self.screen: TextIO = sys.stdout
        self.debugging = False

    def write(self, text: str) -> int:
        if not self.debugging and sys._getframe(1).f_globals.get("__name__") in DEBUGGERS:
            self.debugging = True
            text, self.kept = self.kept + text, ""
        if self.debugging:
            self.screen.write(text)
            self.screen.flush()
        else:
            room = MAX_PRINTED - len(self.kept)
            self.kept += text[:room]
            self.dropped += len(text[room:])
        return len(text)

    def text(self) -> str:
        return self.kept + (f"\n... and {self.dropped:,} more characters" if self.dropped else "")


@contextlib.contextmanager
def listening(printed: Any) -> Iterator[None]:
    """Send prints to `printed`. And let `breakpoint()` start pdb: ipykernel makes it do nothing."""
    hook, sys.breakpointhook = sys.breakpointhook, sys.__breakpointhook__
    try:
        with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
            yield
    finally:
        sys.breakpointhook = hook


def quiet(answer: Any) -> Any:
    """A function or class like this one, whose prints go nowhere."""
    if not inspect.isclass(answer):
        return _silenced(answer)
    methods = {k: _silenced(v) for k, v in vars(answer).items() if inspect.isfunction(v)}
    names = {"__module__": answer.__module__, "__qualname__": answer.__qualname__}
    # A subclass that defines `__eq__` loses its hash, unless that is given again.
    return type(answer.__name__, (answer,), {**methods, **names, "__hash__": answer.__hash__})


def _silenced(function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        with contextlib.redirect_stdout(Capped()):
            result = function(*args, **kwargs)
            if inspect.isgenerator(result):  # its prints are yet to come
                result = iter(list(result))
        return _silenced(result) if inspect.isfunction(result) else result

    return call
