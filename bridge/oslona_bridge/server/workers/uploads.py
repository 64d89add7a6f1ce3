"""A file that arrives in parts, so that no single message holds up the questions behind it."""

from oslona_bridge.basics.errors import UserError


class Upload:
    """A connection has one, because it sends one file at a time."""

    def __init__(self) -> None:
        self._name = ""
        self._data = bytearray()

    def add(self, name: str, size: int, offset: int, part: bytes) -> bytes | None:
        """Returns the whole file once its last part has come. A part at offset 0 begins a new file."""
        if offset == 0:
            self._name, self._data = name, bytearray()
        if name != self._name or offset != len(self._data) or offset + len(part) > size:
            raise UserError("part_out_of_order")
        self._data += part
        if len(self._data) < size:
            return None
        whole, self._data = bytes(self._data), bytearray()
        return whole
