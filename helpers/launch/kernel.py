"""Start kernels in which no file beside the notebooks can hide a package that the course needs."""

import sys

from jupyter_server.services.kernels.kernelmanager import ServerKernelManager

# IPython puts the notebook's folder ahead of the installed packages, unless it is on the path
# already. At the end, a learner's own modules still import.
START = (
    "import runpy, sys; sys.path.append(''); "
    "runpy.run_module('ipykernel_launcher', run_name='__main__', alter_sys=True)"
)


class FolderLast(ServerKernelManager):
    def format_kernel_cmd(self, extra_arguments: list[str] | None = None) -> list[str]:
        command = super().format_kernel_cmd(extra_arguments)
        if command[0] != sys.executable or "ipykernel_launcher" not in command:
            return command  # some other kernel of the learner's
        at = command.index("ipykernel_launcher")
        reminder = "--ext=helpers.launch.reminder"
        return [*command[: at - 1], "-P", "-c", START, *command[at + 1 :], reminder]
