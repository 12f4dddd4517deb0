"""A command line that forgives one wrong letter."""

from itertools import zip_longest

COMMANDS = ["list", "move", "delete"]


def nearest(word: str) -> tuple[int, str]:
    def slips(command: str) -> int:
        return sum(typed != meant for typed, meant in zip_longest(word, command))

    return min((slips(command), command) for command in COMMANDS)


class Shell:
    def __init__(self) -> None:
        self.known = {command: command for command in COMMANDS}

    def enter(self, word: str) -> str:
        slips = 0
        if word not in self.known:
            slips, self.known[word] = nearest(word)
        command = self.known[word]
        return f"running {command}" if slips <= 1 else f"did you mean {command}?"
