"""Arbitrary input: the right table where there is one, and otherwise a plain message."""

import csv
import io
from datetime import datetime

from hypothesis import given, settings
from hypothesis import strategies as st

from algorithms import InputError, read_table
from algorithms.columns import Column
from algorithms.table import ReadOptions, load_table, unhelpful_columns

seeded = settings(max_examples=300, deadline=None, derandomize=True)

PIECES = [
    *',;\t|"\n\r .-/:%$()?\0\xa0é٣',
    *["\r\n", "a", "b", "0", "1", "12", "234", "1,234", "1.5", "e9", "NA", "inf", "Total"],
    *["sep=;", "2024-01-31", "01/02/2024", " 12:30", "+01:00", "Jan", " kg", "9" * 20, "#REF!"],
]
scraps = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)
cells = st.lists(st.sampled_from(PIECES), max_size=3).map("".join)
kinds = st.sampled_from(["number", "date", "category"])
options = st.builds(
    ReadOptions,
    encoding=st.sampled_from([None, None, None, "utf-16", "latin-1", "hex"]),
    separator=st.sampled_from([None, None, ",", " "]),
    decimal=st.sampled_from([None, ".", ","]),
    header_line=st.none() | st.integers(0, 3),
    day_first=st.none() | st.booleans(),
    kinds=st.dictionaries(st.just("a"), kinds),
    missing=st.lists(st.sampled_from(PIECES), max_size=1),
    merge_spellings=st.booleans(),
)


def written(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode()


grids = st.lists(st.tuples(cells, cells), max_size=5).map(lambda rows: written(["ab", *rows]))


@settings(seeded, max_examples=1000)
@given(
    st.binary() | scraps.map(str.encode) | grids,
    st.just(ReadOptions()) | options,
    st.lists(kinds.map(lambda kind: Column("a", kind, (1, "b"))), max_size=1),
)
def test_any_input_gives_a_table_or_a_one_line_message(data, options, like):
    try:
        table = load_table(data, options, like=like)
    except InputError as error:
        assert str(error).isprintable()
        return
    assert len(table.frame) > 0
    assert list(table.frame) == [column.name for column in table.columns]
    assert table.as_written().isna().equals(table.frame.isna())
    assert len(unhelpful_columns(table, table.columns[-1].name)) < max(len(table.columns) - 1, 1)


@seeded
@given(
    st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1), st.sampled_from(".,")
)
def test_every_float_comes_back_exactly(numbers, mark):
    rows = [[repr(number).replace(".", mark), f"0{mark}5"] for number in numbers]
    assert read_table(written(["ab", *rows], ";"))["a"].tolist() == numbers


@settings(seeded, max_examples=100)
@given(
    st.lists(st.datetimes(datetime(1000, 1, 1)), min_size=1),
    st.sampled_from(["%Y-%m-%dT%H:%M:%S.%f", "%d/%m/%Y %H:%M", "%m/%d/%Y %I:%M:%S %p", "%d %b %Y"]),
)
def test_dates_agree_with_the_standard_library(moments, form):
    texts = [moment.strftime(form) for moment in moments]
    frame = read_table(written(["ab", *([text, 1] for text in texts)]), day_first=form[1] == "d")
    assert frame["a"].tolist() == [datetime.strptime(text, form) for text in texts]


@seeded
@given(st.lists(st.tuples(scraps, scraps), min_size=1, max_size=6), st.sampled_from(",;\t|"))
def test_any_text_that_a_csv_writer_saves_comes_back(pairs, separator):
    rows = [[f"{first}x", f"{second}y"] for first, second in pairs]
    options = ReadOptions(
        encoding="utf-8", separator=separator, header_line=1, kinds=dict.fromkeys("ab", "category")
    )
    table = load_table(written(["ab", *rows], separator), options)
    assert table.as_written().to_numpy().tolist() == rows
    for at, column in enumerate(table.columns):
        meant = [column.spellings.get(row[at], row[at]) for row in rows]
        assert table.frame[column.name].tolist() == meant
