"""The messages on a ticket gate's display."""


def load(data: bytes) -> str:
    if len(data) > 48:
        raise MemoryError(f"{len(data)} bytes are needed, and the gate has 48.")
    return data.decode()


def install(messages: list[str]) -> list[bytes]:
    return [message.encode() for message in messages]


def display(messages: list[str], number: int) -> str:
    """Install the messages on a gate, and have it show one of them."""
    rom = install(messages)
    return load(rom[number])
