"""The one reader of files: CSV, TSV, gzip, Excel, Parquet and pasted cells.

Bytes (`source`) become cells (`delimited`, `workbook`, `parquet`, then `layout`), and each
column of cells becomes numbers, dates or categories (`kinds`). `load` joins the steps.
"""

from algorithms.table.load import StrayWordError, Table, load_table, read_table
from algorithms.table.options import ReadOptions
from algorithms.table.unhelpful import unhelpful_columns

__all__ = [
    "ReadOptions",
    "StrayWordError",
    "Table",
    "load_table",
    "read_table",
    "unhelpful_columns",
]
