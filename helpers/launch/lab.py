"""How JupyterLab is started, and on which notebook."""

import contextlib
import json
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

import helpers
from helpers.notebooks import originals

# Jupyter keeps one list of open tabs for all folders. Each folder of lessons gets its own here.
TABS = ".five-prs-tabs"


def lab_arguments(folder: Path, options: list[str]) -> list[str]:
    """JupyterLab's arguments: loopback only and no outside requests, unless `options` differ."""
    given = {setting(option): option.partition("=")[2] for option in options}
    served = Path(os.path.expanduser(given.get("root_dir", folder))).absolute()
    settings = Path(helpers.__file__).with_name("lab_settings")  # no news pop-up
    defaults = [
        f"--ServerApp.root_dir={folder}",
        "--ServerApp.ip=127.0.0.1",
        "--FileContentsManager.pre_save_hook=helpers.notebooks.stills.keep_stills",
        "--AsyncMappingKernelManager.kernel_manager_class=helpers.launch.kernel.FolderLast",
        f"--LabApp.default_url={front_page(served)}",
        f"--LabApp.workspaces_dir={served / TABS}",
        f"--LabApp.app_settings_dir={settings}",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        defaults.append("--allow-root")
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & set(os.environ):
        defaults.append("--no-browser")  # or a text browser may take over the terminal
    return [option for option in defaults if setting(option) not in given] + options


def setting(option: str) -> str:
    """The setting that an option changes, however it is spelt."""
    name = option.partition("=")[0].rpartition(".")[2].lstrip("-").replace("-", "_")
    return name.replace("notebook_dir", "root_dir")


def front_page(folder: Path) -> str:
    """The address of the notebook that the learner left, or else of the first."""
    for name in [*open_tabs(folder), *worked_in(folder), originals()[0].name]:
        if os.path.isfile(folder / name):
            return f"/lab/tree/{quote(name)}"
    return "/lab"


def open_tabs(folder: Path) -> list[str]:
    """The notebooks that were last open in this folder, the front one first."""
    # There may be several workspaces, since a second browser tab gets one of its own.
    for _, data in newest_first([*folder.glob(f"{TABS}/*.jupyterlab-workspace")]):
        with contextlib.suppress(ValueError, LookupError, TypeError, AttributeError):
            state = json.loads(data)["data"]
            tabs = [state["layout-restorer:data"]["main"].get("current") or "", *state]
            if names := [t.removeprefix("notebook:") for t in tabs if t.startswith("notebook:")]:
                return names
    return []


def worked_in(folder: Path) -> list[str]:
    """The lessons that were saved with a cell run, latest first. Any editor leaves this trace."""
    lessons = newest_first([folder / original.name for original in originals()])
    return [name for name, data in lessons if re.search(rb'"execution_count": ?\d', data)]


def newest_first(paths: list[Path]) -> Iterator[tuple[str, bytes]]:
    """The name and contents of each of these files that can be read."""
    for path in sorted(filter(os.path.isfile, paths), key=os.path.getmtime, reverse=True):
        with contextlib.suppress(OSError):
            yield path.name, path.read_bytes()
