"""From a path or an upload to its bytes, unpacked in memory."""

import gzip
import io
import zlib
from os import PathLike
from pathlib import Path

from algorithms.errors import InputError
from algorithms.table.limits import check_size
from algorithms.table.wording import quoted

Source = str | PathLike[str] | bytes

GZIP_SIGNATURE = b"\x1f\x8b"
PIECE = 1 << 24


def read_bytes(source: Source) -> bytes:
    data = source if isinstance(source, bytes) else _read_path(Path(source))
    check_size(len(data))
    if not data.startswith(GZIP_SIGNATURE):
        return data
    try:
        return _read_within_limit(gzip.GzipFile(fileobj=io.BytesIO(data)))
    except (OSError, EOFError, zlib.error):
        raise InputError("The gzip file is damaged or cut short.") from None


def _read_path(path: Path) -> bytes:
    try:
        check_size(path.stat().st_size)
        with path.open("rb") as file:
            # A pipe does not tell its size.
            return file.read() if path.is_file() else _read_within_limit(file)
    except OSError as error:
        raise InputError(f"Cannot read {quoted(path.name)}: {error.strerror}.") from None


def _read_within_limit(stream: io.BufferedIOBase) -> bytes:
    whole = io.BytesIO()
    while piece := stream.read(PIECE):
        check_size(whole.tell() + len(piece))
        whole.write(piece)
    return whole.getvalue()
