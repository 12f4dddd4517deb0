"""The browser edition's Python: Pyodide and every wheel, with bytecode for what starts it.

Compiling modules is most of the time that a kernel takes to start, so the build does it once.
"""

import email
import json
import re
import shutil
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from helpers.kit.real.download import mirror
from tools.site import CACHE, HERE, ROOT
from tools.site.programs import build_python, node_program, npm_files, run, sha256

WASM = ["--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14", "--only-binary=:all:"]
# JupyterLite would install these one by one with micropip. Pyodide's own loader is quicker.
JUPYTERLITE = ["piplite", "ipykernel", "pyodide-kernel"]
COURSE = "five-pull-requests"
AT_START = [*JUPYTERLITE, "micropip", "comm", "jedi", "ipython", COURSE]
STDLIB = "python_stdlib.zip"


def build(runtime: Path) -> None:
    runtime.mkdir(parents=True)
    for name, content in npm_files("pyodide").items():
        if name.endswith((".mjs", ".js", ".wasm", ".zip", "-lock.json")):
            (runtime / name).write_bytes(content)
    pip, pins = (build_python(), "-m", "pip", "--quiet"), ROOT / "tools/site-kernel.txt"
    run(*pip, "download", "--no-deps", *WASM, "-r", pins, "-d", runtime)
    run(*pip, "wheel", "--no-deps", ROOT, "-w", runtime)
    shipped = next((CACHE / "venv/share").rglob("pyodide-kernel-extension/static/pypi"))
    for name in JUPYTERLITE:
        shutil.copy(next(shipped.glob(f"{name.replace('-', '_')}-*.whl")), runtime)
    drop_tests(next(runtime.glob("numpy-*.whl")))
    with zipfile.ZipFile(runtime / STDLIB, "a") as stdlib:
        stdlib.writestr("sitecustomize.py", first_code())
    write_lock(runtime)
    add_bytecode(runtime)
    write_lock(runtime)  # the wheels have new hashes


def first_code() -> str:
    """What the browser's Python runs first. It has no environment, so it gets the build's."""
    code = (HERE / "lite/sitecustomize.py").read_text(encoding="utf-8")
    return f"{code}\nimport os\nos.environ['FIVE_PRS_MIRROR'] = {mirror()!r}\n"


def drop_tests(wheel: Path) -> None:
    """A library's own tests would be fetched and unpacked at every start."""
    with zipfile.ZipFile(wheel) as old:
        kept = {
            entry: old.read(entry) for entry in old.infolist() if "/tests/" not in entry.filename
        }
    with zipfile.ZipFile(wheel, "w") as new:
        for entry, content in kept.items():
            new.writestr(entry, content)


def add_bytecode(runtime: Path) -> None:
    """Start this very Pyodide under Node.js, and keep the bytecode of all that it imports."""
    with tempfile.TemporaryDirectory() as scratch:
        made = Path(scratch, "bytecode.zip")
        run(node_program("node"), HERE / "lite/bytecode.mjs", runtime, made, *AT_START)
        with zipfile.ZipFile(made) as files:
            compiled = {name: files.read(name) for name in files.namelist()}
    for path in [runtime / STDLIB, *runtime.glob("*.whl")]:
        with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
            for source in sorted(compiled.keys() & archive.namelist()):
                archive.writestr(
                    bytecode_path(source, zipped=path.name == STDLIB), compiled[source]
                )


def bytecode_path(source: str, zipped: bool) -> str:
    """Python looks beside a source that stays in a zip file, and else in __pycache__."""
    return (
        f"{source}c" if zipped else re.sub(r"([^/]+)py$", r"__pycache__/\1cpython-314.pyc", source)
    )


def write_lock(runtime: Path) -> None:
    """List just our wheels, so that Pyodide loads each at its first import."""
    path = runtime / "pyodide-lock.json"
    lock = json.loads(path.read_text(encoding="utf-8"))
    lock["packages"] = {entry["name"]: entry for entry in map(lock_entry, runtime.glob("*.whl"))}
    for entry in lock["packages"].values():
        entry["depends"] = [name for name in entry["depends"] if name in lock["packages"]]
    path.write_text(json.dumps(lock, sort_keys=True), encoding="utf-8")


def lock_entry(wheel: Path) -> dict[str, Any]:
    with zipfile.ZipFile(wheel) as files:
        names = files.namelist()
        (found,) = [name for name in names if re.fullmatch(r"[^/]+-info/METADATA", name)]
        metadata = email.message_from_bytes(files.read(found))
    needs = [need for need in metadata.get_all("Requires-Dist", []) if "extra" not in need]
    tops = {name.split("/")[0].removesuffix(".py") for name in names}
    return {
        "name": package_name(metadata["Name"]),
        "version": metadata["Version"],
        "file_name": wheel.name,
        "sha256": sha256(wheel),
        "depends": list(map(package_name, needs)),
        "imports": sorted(filter(str.isidentifier, tops)),
        "install_dir": "site",
        "package_type": "package",
    }


def package_name(requirement: str) -> str:
    return re.split(r"[^\w-]", requirement)[0].lower().replace("_", "-")
