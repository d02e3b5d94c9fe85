"""Parquet files."""

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from algorithms.errors import InputError
from algorithms.table.cells import Cells, as_text, blanked
from algorithms.table.limits import check_shape, check_size
from algorithms.table.options import ReadOptions
from algorithms.table.wording import listed

# What pandas calls the row numbers that it saves.
UNNAMED_INDEX = "__index_level_"


def read_parquet(data: memoryview, options: ReadOptions) -> Cells:
    try:
        table = _read_within_limits(data)
        names, columns, skipped = [], [], []
        for name, column in zip(table.column_names, table.columns, strict=True):
            if name.startswith(UNNAMED_INDEX):
                continue
            try:
                columns.append(_plain(column))
                names.append(name)
            except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
                skipped.append(name)
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError):
        raise InputError("The Parquet file is damaged or cut short.") from None
    notices = (f"Skipped {listed(skipped)}: not numbers, dates or text.",) if skipped else ()
    return Cells(names, columns, lambda row: f"Row {row + 1:,}", options, notices)


def _read_within_limits(data: memoryview) -> pa.Table:
    about = pq.read_metadata(pa.BufferReader(data))
    check_shape(about.num_rows, about.num_columns)
    check_size(sum(about.row_group(at).total_byte_size for at in range(about.num_row_groups)))
    # Repeated text is stored once, so its size is known only from the dictionaries.
    file = pq.ParquetFile(pa.BufferReader(data), read_dictionary=range(about.num_columns))
    table = file.read()
    table.validate(full=True)
    check_size(sum(_text_size(chunk) for column in table.columns for chunk in column.chunks))
    return table


def _text_size(chunk: pa.Array) -> int:
    if not pa.types.is_dictionary(chunk.type):
        return 0
    lengths = pc.binary_length(chunk.dictionary.cast(pa.large_binary()))
    return int(pc.sum(lengths.take(chunk.indices)).as_py() or 0)


def _plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Numbers, moments in UTC, or text."""
    if pa.types.is_integer(column.type):
        return column
    if pa.types.is_floating(column.type):
        column = column.cast(pa.float64())
        return blanked(column, pc.is_nan(column))
    if pa.types.is_decimal(column.type):
        # Arrow's direct cast does not always give the nearest float.
        return as_text(column).cast(pa.float64())
    if pa.types.is_timestamp(column.type) or pa.types.is_date(column.type):
        return column.cast(pa.timestamp("us"), safe=False)
    if pa.types.is_dictionary(column.type):
        wide = pa.dictionary(column.type.index_type, pa.large_string())
        return as_text(column.cast(wide))
    return as_text(column)
