"""From a path or an upload to its bytes, unpacked in memory."""

import gzip
import io
import zlib
from os import PathLike
from pathlib import Path

import numpy as np

from algorithms.errors import MAX_BYTES, InputError
from algorithms.table.limits import check_size
from algorithms.table.wording import quoted

Source = str | PathLike[str] | bytes

GZIP_SIGNATURE = b"\x1f\x8b"
GZIP_SAMPLE = 1 << 14
PIECE = 1 << 24


def read_bytes(source: Source) -> memoryview:
    data = memoryview(source) if isinstance(source, bytes) else _read_path(Path(source))
    check_size(len(data))
    if data[:2] != GZIP_SIGNATURE:
        return data
    try:
        if _may_unpack_past_limit(data):
            # Measuring without keeping is several times quicker, and takes no memory.
            check_size(gzip.GzipFile(fileobj=io.BytesIO(data)).seek(MAX_BYTES + 1))
        return _read_within_limit(gzip.GzipFile(fileobj=io.BytesIO(data)))
    except (OSError, EOFError, zlib.error):
        raise InputError("The gzip file is damaged or cut short.") from None


def _may_unpack_past_limit(data: memoryview) -> bool:
    start = data[:GZIP_SAMPLE]
    unpacked = zlib.decompressobj(wbits=31).decompress(start)
    return len(unpacked) * len(data) > MAX_BYTES * len(start)


def _read_path(path: Path) -> memoryview:
    try:
        check_size(path.stat().st_size)
        with path.open("rb") as file:
            if not path.is_file():  # A pipe does not tell its size.
                return _read_within_limit(file)
            # NumPy asks for large pages, which fill several times faster than `bytes`.
            return np.fromfile(file, np.uint8).data
    except OSError as error:
        raise InputError(f"Cannot read {quoted(path.name)}: {error.strerror}.") from None


def _read_within_limit(stream: io.BufferedIOBase) -> memoryview:
    whole = io.BytesIO()
    while piece := stream.read(PIECE):
        check_size(whole.tell() + len(piece))
        whole.write(piece)
    return whole.getbuffer()
