"""An editor's menu of recent files."""


class Menu:
    def __init__(self) -> None:
        self.names: list[str] = []
        self.width = 0

    def open(self, name: str) -> list[str]:
        """Put a file first, and return the menu's lines with their shortcuts lined up."""
        others = [other for other in self.names if other != name]
        self.names = [name, *others][:3]
        if len(name) > self.width:
            self.width = len(name)
        lines = []
        for shortcut, each in enumerate(self.names, 1):
            lines.append(f"{each.ljust(self.width, '.')}..{shortcut}")
        return lines
