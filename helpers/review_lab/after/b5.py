"""Dictation, with the commands "clear" and "undo"."""

from collections.abc import Callable


class Note:
    def __init__(self) -> None:
        self.words: list[str] = []
        self.history: list[Callable[[], list[str]]] = []

    def hear(self, word: str) -> str:
        if word == "undo":
            if self.history:
                self.words = self.history.pop()()
        elif word == "clear":
            words = self.words
            self.history.append(lambda: words)
            self.words = []
        else:
            self.history.append(lambda: self.words[:-1])
            self.words.append(word)
        return " ".join(self.words)
