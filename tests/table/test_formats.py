"""Workbooks and Parquet files, written by other libraries, and the limits on every format."""

import gzip
import io
from datetime import datetime
from decimal import Decimal

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from algorithms import InputError, read_table
from algorithms.columns import Column
from algorithms.errors import MAX_COLUMNS, MAX_ROWS
from algorithms.table import limits, load_table
from tests.tables import example_path


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book)


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def parquet(**columns):
    file = io.BytesIO()
    pq.write_table(pa.table(columns), file)
    return file.getvalue()


@pytest.mark.parametrize("writer", ["to_excel", "to_parquet"])
def test_other_formats_give_the_csv_files_table(writer):
    file = io.BytesIO()
    getattr(pd.read_csv(example_path("penguins")), writer)(file, index=False)
    assert_frame_equal(read_table(file.getvalue()), read_table(example_path("penguins")))


def test_the_first_sheet_with_a_table_is_read_unless_another_is_chosen():
    data = workbook(
        cover=[["About"]],
        march=[["Title"], [], [None, "day", "paid"], [None, datetime(2024, 3, 1, 8), True]],
        april=[["a", "b"], [1, 2]],
    )
    table = load_table(data)
    assert table.sheets == ("cover", "march", "april")
    assert (table.understood.sheet, table.understood.header_line) == ("march", 3)
    assert table.frame.iloc[0].tolist() == [pd.Timestamp("2024-03-01 08:00"), "TRUE"]
    assert list(read_table(data, sheet="april")) == ["a", "b"]
    with pytest.raises(InputError, match='no sheet "may"'):
        read_table(data, sheet="may")


def test_a_spreadsheet_error_is_named():
    with pytest.raises(InputError, match='Row 4, column "a", holds "#DIV/0!"'):
        load_table(workbook(one=[["a", "b"], [1, "x"], ["#N/A", "x"], ["#DIV/0!", "y"]]))


def test_stored_numbers_owe_nothing_to_a_decimal_mark():
    data = workbook(one=[["a", "b", "code"], [1.234, 1.234, 12345678901], ["NA", "2", 5]])
    like = [Column(name, "number", decimal=",") for name in "ab"]
    frame = load_table(data, like=[*like, Column("code", "category", ("12345678901",))]).frame
    assert frame.iloc[0].tolist() == [1.234, 1.234, "12345678901"]


def test_parquet_types():
    data = parquet(
        price=[Decimal("0.30"), None],
        moment=pa.array([0, 3600], pa.timestamp("s", "Europe/Paris")),
        paid=[True, False],
        town=pa.array(["b", "a"]).dictionary_encode(),
        tags=[[1], [2, 3]],
    )
    table = load_table(data)
    assert table.frame.iloc[0].tolist() == [0.3, pd.Timestamp("1970-01-01"), "true", "b"]
    assert table.as_written()["moment"].tolist() == ["1970-01-01", "1970-01-01 01:00:00"]
    assert '"tags"' in table.notices[0]


def test_a_stored_date_beyond_the_calendar_is_named():
    with pytest.raises(InputError, match=r"Row 1.*years 1 and 9999"):
        load_table(parquet(a=pa.array([2**60], pa.timestamp("us")), b=[1]))


def test_too_many_rows_or_columns_are_refused():
    for data in [b"a,b\n" + b",\n" * (MAX_ROWS + 1), parquet(a=pa.nulls(MAX_ROWS + 1))]:
        with pytest.raises(InputError, match="20,000,001 rows; the limit"):
            load_table(data)
    with pytest.raises(InputError, match="10,001 columns; the limit"):
        load_table((b"a," * MAX_COLUMNS + b"a\n") * 2)


def test_the_size_limit_holds_inside_compressed_files(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 100_000)
    text = ["x" * 1000] * 200
    for data in [
        gzip.compress(b"a,b\n" * 30_000),
        parquet(a=text, b=text),
        workbook(one=[[f"{cell}{at}", 1] for at, cell in enumerate(text)]),
    ]:
        assert len(data) < limits.MAX_BYTES
        with pytest.raises(InputError, match="more than the limit"):
            load_table(data)


def test_one_far_cell_does_not_exhaust_memory():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    with pytest.raises(InputError, match="limit"):
        load_table(saved(book))


SOUND = [
    workbook(one=[["a", "b"], [1, "x"]]),
    parquet(a=[1.5, None], b=["x", "y"], c=[datetime(2024, 1, 1)] * 2),
    gzip.compress(b"a,b\n1,x\n"),
]


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.sampled_from(SOUND), st.floats(0, 1), st.integers(0, 3), st.binary(max_size=3))
def test_damaged_files_give_a_table_or_a_message(sound, share, lost, noise):
    at = int(share * len(sound))
    try:
        table = load_table(sound[:at] + noise + sound[at + lost :])
    except InputError as error:
        assert str(error).isprintable()
    else:
        assert table.as_written().shape == table.frame.shape
