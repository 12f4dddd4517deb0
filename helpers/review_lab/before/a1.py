"""Instructions for the packing bench."""

BOXES = {"small": (4, 2), "medium": (6, 4), "large": (9, 9)}  # width, height


def smallest_box(width: int, height: int) -> tuple[str, bool]:
    for box, (across, up) in BOXES.items():
        if width <= across and height <= up:
            return box, False
        if height <= across and width <= up:
            return box, True
    raise ValueError("No box is large enough.")


class Packer:
    def pack(self, width: int, height: int) -> str:
        box, turned = smallest_box(width, height)
        return f"{box} box, on its side" if turned else f"{box} box"
