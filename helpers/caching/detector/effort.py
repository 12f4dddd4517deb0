"""What a search may spend: it keeps the time, shows progress, and caps the object's prints."""

import contextlib
import sys
from collections.abc import Iterable, Iterator
from time import monotonic
from typing import Any, Self, SupportsFloat

from helpers.arguments import T

QUIET = 1  # seconds before the first word of progress, and between one and the next
SLOW = 3  # a search that is on course to end within so many seconds shows no progress at all


class Effort:
    """Use it in a `with` block, which holds prints back until its end."""

    def __init__(self, seconds: float) -> None:
        if isinstance(seconds, bool) or not isinstance(seconds, SupportsFloat):
            raise TypeError(f"seconds must be a number, such as 60, but is {seconds!r}.")
        if not seconds > 0:
            raise ValueError(f"seconds must be more than 0, but is {seconds!r}.")
        self.seconds = float(seconds)
        self.began = self.last_shown = monotonic()
        self.tried = self.planned = 0
        self.ran_out = False
        self.screen, self.line = sys.stdout, ""

    def __enter__(self) -> Self:
        # Imported here, so that importing the lesson's model does not bring in the widgets.
        from helpers.kit.printing import Capped, listening

        self.printed, self.listener = Capped(), contextlib.ExitStack()
        self.listener.enter_context(listening(self.printed))
        return self

    def __exit__(self, *error: Any) -> None:
        self.listener.close()
        if self.line:
            self._show("")
        if text := self.printed.text().rstrip():
            print(f"Your object printed:\n{text}")

    def while_time_lasts(self, histories: Iterable[T]) -> Iterator[T]:
        """Each history in turn, and the first one however late it is."""
        plan = list(histories)
        self.planned = len(plan)
        for history in plan:
            if self.tried and not self.has_time(f"Tried {self.tried:,} of {len(plan):,} histories"):
                return
            self.tried += 1
            yield history

    def has_time(self, doing: str) -> bool:
        """Whether to carry on. A slow search also says what it is doing."""
        now = monotonic()
        spent = now - self.began
        expected = spent * self.planned / max(self.tried, 1)
        if now - self.last_shown >= QUIET and expected >= SLOW:
            self.last_shown = now
            self._show(f"{doing}: {spent:.0f} of {self.seconds:g} seconds used")
        self.ran_out = spent >= self.seconds
        return not self.ran_out

    def _show(self, line: str) -> None:
        """Write over the line before, in a notebook as in a terminal."""
        self.screen.write(f"\r{line:<{len(self.line)}}" + ("" if line else "\r"))
        self.screen.flush()
        self.line = line
