"""Dictation, with the commands "clear" and "undo"."""


class Note:
    def __init__(self) -> None:
        self.words: list[str] = []
        self.history: list[list[str]] = []

    def hear(self, word: str) -> str:
        if word == "undo":
            if self.history:
                self.words = self.history.pop()
        elif word == "clear":
            self.history.append(self.words.copy())
            self.words = []
        else:
            self.history.append(self.words.copy())
            self.words.append(word)
        return " ".join(self.words)
