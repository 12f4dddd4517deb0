"""The messages on a ticket gate's display."""

import zlib


def load(data: bytes) -> str:
    if len(data) > 48:
        raise MemoryError(f"{len(data)} bytes are needed, and the gate has 48.")
    return data.decode()


def install(messages: list[str]) -> list[bytes]:
    pages = [messages[first : first + 4] for first in range(0, len(messages), 4)]
    return [zlib.compress("\0".join(page).encode()) for page in pages]


def display(messages: list[str], number: int) -> str:
    """Install the messages on a gate, and have it show one of them."""
    rom = install(messages)
    page, place = divmod(number, 4)
    return load(zlib.decompress(rom[page])).split("\0")[place]
