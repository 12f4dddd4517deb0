"""The browser edition: JupyterLite, at the site's root, where it has always kept learners' work."""

import json
import shutil
import tempfile
from pathlib import Path

from helpers.notebooks import originals
from helpers.notebooks.copies import learner_copy
from helpers.pull_request import files
from tools.site import HERE, kernel, write
from tools.site.programs import build_python, run

KERNEL = {"disablePyPIFallback": True, "loadPyodideOptions": {"packages": kernel.AT_START}}
CONFIG = {
    "appName": "Five Pull Requests",
    "exposeAppInBrowser": True,  # for lab.js and the tests
    "litePluginSettings": {"@jupyterlite/pyodide-kernel-extension:kernel": KERNEL},
}


def build(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        lite = Path(scratch)
        kernel.build(lite / "static" / "pyodide")
        for original in originals():
            write(lite / "files" / original.name, json.dumps(learner_copy(original), indent=1))
        files.write(lite / "files" / files.PROJECT, files.original())
        config = {"jupyter-lite-schema-version": 0, "jupyter-config-data": CONFIG}
        write(lite / "jupyter-lite.json", json.dumps(config))
        options = ["--no-sourcemaps", "--apps=lab"]
        run(build_python(), "-m", "jupyterlite_core", "build", *options, cwd=lite)
        add_script(lite / "_output" / "lab")
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(lite / "_output", folder)


def add_script(app: Path) -> None:
    shutil.copy(HERE / "lite/lab.js", app / "course.js")
    page = (app / "index.html").read_text(encoding="utf-8")
    script = '<script type="module" src="course.js"></script>'
    write(app / "index.html", page.replace("</head>", f"{script}</head>"))
