"""Run pytest on a throwaway copy of the project, inside this process, as a browser requires."""

import bdb
import contextlib
import dis
import functools
import inspect
import io
import os
import re
import sys
import tempfile
import time
import traceback
import tracemalloc
import warnings
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from types import CodeType
from typing import Any, NamedTuple
from unittest import mock

import pytest

from helpers.kit.printing import Capped, listening
from helpers.pull_request.files import PACKAGE, PROJECT, Files, write

SECONDS = 5  # of processor time for one test, so that a busy machine changes no verdict
WAITING_SECONDS = 60  # by the clock, for a loop that sleeps
MAX_ERROR = 900  # characters
# These plugins would write files, need threads, or only take time.
UNWANTED = ["cacheprovider", "doctest", "faulthandler", "junitxml", "pastebin"]
UNWANTED += ["threadexception", "unraisableexception"]
OPTIONS = ["--capture=no", "--color=no", "--tb=no", *(f"-pno:{name}" for name in UNWANTED)]
# The plugins and options of whoever runs this must not change a verdict.
ENVIRONMENT = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": "", "PYTEST_PLUGINS": ""}


class Failure(NamedTuple):
    test: str  # its name, or "" if the file could not even be imported
    error: str
    places: list[str]  # each line of the project on the way to the error, outermost first
    docstring: str = ""


@dataclass
class Run:
    passed: list[str] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    printed: str = ""
    called_library: bool = False


class Stopped(Exception):
    """A run was cut short by the clock or by the learner. The argument is where it had got to."""


class OutOfTime(BaseException):
    """Not an Exception, so that the looping code's own `except Exception` lets it through."""


def run_tests(files: Files, tests: Sequence[str], first_failure_only: bool = False) -> Run:
    """Run these test files of a project."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        root = Path(scratch).resolve()
        write(root, files)
        recorder = Recorder(root)
        options = [*OPTIONS, "-c", "pytest.ini", f"--basetemp={root / 'tmp'}"]
        if first_failure_only:
            options.append("--exitfirst")
        with _isolated(root), recorder.watching():
            _call_pytest([*options, *tests], recorder)
    if recorder.stopped:
        raise Stopped(recorder.stopped)
    recorder.run.printed = recorder.printed.text()
    return recorder.run


def _call_pytest(arguments: list[str], recorder: "Recorder") -> None:
    """An error in a conftest.py, or a `sys.exit`, stops pytest before any hook hears of it."""
    output = io.StringIO()
    try:
        with listening(output):
            ending = pytest.main(arguments, [recorder])
    except BaseException as error:
        recorder.note(error)
        return
    if ending not in (0, pytest.ExitCode.NO_TESTS_COLLECTED) and not recorder.run.failures:
        recorder.note(RuntimeError(f"pytest could not go on.\n{output.getvalue()[-MAX_ERROR:]}"))


def forget_library() -> dict[str, Any]:
    """Make the next `import sprig` read the files again. Returns the modules that it had."""
    names = [name for name in sys.modules if name.partition(".")[0] == PACKAGE]
    return {name: sys.modules.pop(name) for name in names}


@contextlib.contextmanager
def _isolated(root: Path) -> Iterator[None]:
    """Import from this folder, and afterwards leave Python as it was."""
    library, known = forget_library(), set(sys.modules)
    others = [entry for entry in sys.path if Path(entry).name != PROJECT]
    try:
        with (
            contextlib.chdir(root),
            mock.patch.dict(os.environ, ENVIRONMENT),
            mock.patch.multiple(sys, path=[str(root), *others], dont_write_bytecode=True),
            warnings.catch_warnings(action="ignore"),
        ):
            yield
    finally:
        for name in set(sys.modules) - known:
            if str(root) in repr(sys.modules[name]).replace("\\\\", "\\"):
                del sys.modules[name]
        forget_library()
        sys.modules.update(library)


@functools.lru_cache(maxsize=256)
def _jumps_on_the_spot(code: CodeType) -> bool:
    """Python 3.11 runs `while True: pass` as one instruction, and never reports a new line."""
    steps = dis.get_instructions(code)
    return any(step.opname == "JUMP_BACKWARD" and step.argval == step.offset for step in steps)


def _name_of(item: Any) -> str:
    return str(item.nodeid.partition("::")[2])


class Recorder:
    """A pytest plugin. It notes how each test went, and stops one that runs too long."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.run, self.printed = Run(), Capped()
        self.stopped: Failure | None = None
        self.restart_clock()

    def restart_clock(self) -> None:
        self.began, self.began_working = time.monotonic(), time.process_time()

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        """Look at the clock on each line of the project. A browser has no thread to do it."""
        root, library = str(self.root), str(self.root / PACKAGE)

        def on_call(frame: Any, *_: Any) -> Any:
            if not frame.f_code.co_filename.startswith(root):
                return None
            is_function = frame.f_code.co_flags & inspect.CO_NEWLOCALS  # and not an import
            if is_function and frame.f_code.co_filename.startswith(library):
                self.run.called_library = True
            frame.f_trace_opcodes = _jumps_on_the_spot(frame.f_code)
            return on_line

        def on_line(*_: Any) -> Any:
            waited = time.monotonic() - self.began
            if waited > SECONDS:
                worked = time.process_time() - self.began_working
                if worked > SECONDS or waited > WAITING_SECONDS:
                    raise OutOfTime(f"It was still running after {SECONDS} seconds of work.")
            return on_line

        before = sys.gettrace()
        sys.settrace(on_call)
        try:
            yield
        finally:
            sys.settrace(before)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: Any) -> Generator[None, Any, Any]:
        self.restart_clock()
        try:
            with listening(self.printed):
                return (yield)
        finally:
            tracemalloc.stop()  # left running, it would spoil the next test's measurement
            if self.stopped:
                item.session.shouldstop = True

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Generator[None, Any, Any]:
        report = yield
        if report.passed and call.when == "call":
            self.run.passed.append(_name_of(item))
        elif report.failed:
            error = call.excinfo.value if call.excinfo else AssertionError(report.longrepr)
            self.note(error, item)
        return report

    def pytest_exception_interact(self, call: Any, report: Any) -> None:
        if report.when == "collect":
            error = call.excinfo.value
            wrapped = isinstance(error, pytest.Collector.CollectError)
            self.note((error.__cause__ or error) if wrapped else error)

    def pytest_keyboard_interrupt(self, excinfo: Any) -> None:
        if excinfo.type is KeyboardInterrupt:  # pytest stops itself with subclasses of this
            self.note(excinfo.value)

    def note(self, error: BaseException, item: Any = None) -> None:
        words = "".join(traceback.format_exception_only(error)).replace(str(self.root), PROJECT)
        words = re.sub(r"\n\s*(?=\n)|\n.*Use -v to get more diff", "", words)
        failure = Failure(_name_of(item) if item else "", words[:MAX_ERROR], self.places(error))
        if function := getattr(item, "function", None):
            failure = failure._replace(docstring=inspect.getdoc(function) or "")
        if isinstance(error, OutOfTime | KeyboardInterrupt | bdb.BdbQuit):
            self.stopped = failure
        self.run.failures.append(failure)

    def places(self, error: BaseException) -> list[str]:
        found = []
        for frame in traceback.extract_tb(error.__traceback__):
            if Path(frame.filename).is_relative_to(self.root):
                name = Path(frame.filename).relative_to(self.root).as_posix()
                found.append(f"{name}, line {frame.lineno}: {frame.line}")
        return list(dict.fromkeys(found))
