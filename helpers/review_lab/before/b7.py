"""A command line that forgives one wrong letter."""

from itertools import zip_longest

COMMANDS = ["list", "move", "delete"]


def nearest(word: str) -> tuple[int, str]:
    def slips(command: str) -> int:
        return sum(typed != meant for typed, meant in zip_longest(word, command))

    return min((slips(command), command) for command in COMMANDS)


class Shell:
    def enter(self, word: str) -> str:
        slips, command = nearest(word)
        return f"running {command}" if slips <= 1 else f"did you mean {command}?"
