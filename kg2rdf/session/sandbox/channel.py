"""Messages between the product's own processes, over a pipe or a socket that only they hold."""

import contextlib
import pickle
import socket
from dataclasses import dataclass
from typing import IO, Any


@dataclass(frozen=True)
class Channel:
    reader: IO[bytes]
    writer: IO[bytes]

    @classmethod
    def over(cls, connection: socket.socket) -> "Channel":
        with connection:  # it stays open until both files are closed
            return cls(connection.makefile("rb"), connection.makefile("wb"))

    def send(self, message: object) -> None:
        data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
        try:
            self.writer.write(len(data).to_bytes(8))
            self.writer.write(data)
            self.writer.flush()
        except (OSError, ValueError):
            raise EOFError from None

    def receive(self) -> Any:
        """Raises EOFError, as `send` does, once the other end has gone."""
        return pickle.loads(self._read(int.from_bytes(self._read(8))))

    def _read(self, size: int) -> bytes:
        try:
            data = self.reader.read(size)
        except (OSError, ValueError):
            raise EOFError from None
        if len(data) < size:
            raise EOFError
        return data

    def close(self) -> None:
        for stream in (self.writer, self.reader):
            with contextlib.suppress(OSError):
                stream.close()
