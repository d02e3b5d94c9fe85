"""From bytes in the file's encoding to UTF-8, which Arrow reads."""

import codecs

import pyarrow as pa

from algorithms.errors import InputError
from algorithms.table.wording import quoted

# A wider list misreads more small Western files than it rescues others.
LIKELY = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
WESTERN = "windows-1252"


def to_utf8(data: memoryview, encoding: str | None) -> tuple[memoryview, str]:
    """The text without its byte-order mark, and the encoding that it was in."""
    if encoding in (None, "utf-8") and _is_utf8_text(data):
        return data[3:] if data[:3] == codecs.BOM_UTF8 else data, "utf-8"
    encoding = encoding or _detect(bytes(data))
    try:
        return memoryview(str(data, encoding).removeprefix("\ufeff").encode()), encoding
    except LookupError:
        raise InputError(f"There is no encoding called {quoted(encoding)}.") from None
    except ValueError:
        raise InputError(f"The file is not {quoted(encoding)} text: set the encoding.") from None


def _is_utf8_text(data: memoryview) -> bool:
    offsets = pa.array([0, len(data)], pa.int64()).buffers()[1]
    try:
        pa.LargeStringArray.from_buffers(1, offsets, pa.py_buffer(data)).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return 0 not in data[:1024]


def _detect(data: bytes) -> str:
    import chardet

    encoding = chardet.detect(data, max_bytes=len(data), include_encodings=LIKELY)["encoding"]
    if encoding is None:
        raise InputError("This is a binary file, not a CSV, TSV, Excel or Parquet table.")
    return encoding.lower()
