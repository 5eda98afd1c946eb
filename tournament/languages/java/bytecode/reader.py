"""Reads the numbers in a class file, which are all big-endian."""


class Reader:
    """A position in some bytes, which moves past whatever is read."""

    def __init__(self, data: bytes, position: int = 0) -> None:
        self._data = data
        self.position = position

    def take(self, count: int) -> bytes:
        start = self.position
        self.position += count
        return self._data[start : self.position]

    def skip(self, count: int) -> None:
        self.position += count

    def fork(self) -> "Reader":
        """Returns a second reader, which starts here and does not move this one."""
        return Reader(self._data, self.position)

    # The specification names an unsigned number by its size in bytes.

    def u1(self) -> int:
        return int.from_bytes(self.take(1))

    def u2(self) -> int:
        return int.from_bytes(self.take(2))

    def u4(self) -> int:
        return int.from_bytes(self.take(4))

    def signed4(self) -> int:
        return int.from_bytes(self.take(4), signed=True)

    def u2_list(self) -> list[int]:
        """Reads a count, and then that many numbers."""
        return [self.u2() for _ in range(self.u2())]
