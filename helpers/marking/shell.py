"""The IPython that marking runs cells in. Nobody is there to type, and nothing is installed."""

import pdb
import sys
from typing import Any

from IPython.core.debugger import Pdb
from IPython.core.interactiveshell import InteractiveShell
from IPython.terminal import debugger
from traitlets.config import Config

MAGICS = ("time", "capture", "writefile", "run")  # the ones that an answer may depend on
RUN_ONCE = ("timeit", "prun", "debug")  # these run code, as `time` does
EARLIER_OUTPUTS = ("_", "__", "___", "Out")


def quiet_shell() -> InteractiveShell:
    """A shell in which `%pip`, `!commands` and debuggers do nothing."""
    shell: Any = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    run_line, run_cell = shell.run_line_magic, shell.run_cell_magic

    def line_magic(name: str, line: str) -> Any:
        name = "time" if name in RUN_ONCE else name
        return run_line(name, line) if name in MAGICS else None

    def cell_magic(name: str, line: str, cell: str) -> Any:
        if name in RUN_ONCE:
            return run_cell("time", "", cell)
        return run_cell(name, line, cell) if name in MAGICS else None

    shell.run_line_magic, shell.run_cell_magic = line_magic, cell_magic
    shell.system = shell.getoutput = _nothing
    sys.breakpointhook = pdb.set_trace = debugger.set_trace = _nothing
    pdb.Pdb.set_trace = Pdb.set_trace = _nothing  # type: ignore[method-assign]
    # We cannot know what they held. An answer that reads one then gets the note on missing names.
    for name in EARLIER_OUTPUTS:
        shell.user_ns.pop(name, None)
    return shell


def _nothing(*args: Any, **kwargs: Any) -> None:
    return None
