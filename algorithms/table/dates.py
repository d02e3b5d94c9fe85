"""Dates as people write them, rewritten in ISO form for pandas to check and parse."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from algorithms.table.cells import AmbiguousCell, Distinct, matching

# English, French, German and Spanish. The start of a name does, from three letters.
MONTHS = (
    "january janvier januar enero",
    "february février fevrier februar febrero",
    "march mars märz mrz marzo",
    "april avril abril",
    "may mai mayo",
    "june juin juni junio",
    "july juillet juli julio",
    "august août aout agosto",
    "september septembre septiembre",
    "october octobre oktober octubre",
    "november novembre noviembre",
    "december décembre decembre dezember diciembre",
)
MONTH_NUMBERS = {
    name[:length]: str(number)
    for number, names in enumerate(MONTHS, start=1)
    for name in names.split()
    for length in range(3, len(name) + 1)
    if name[:length] != "jui"
} | {str(number).zfill(width): str(number) for number in range(1, 13) for width in (1, 2)}

WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
TIME = (
    r"(?:(?:t|,? +)(?P<hour>\d\d?):(?P<rest>\d\d(?::\d\d(?:\.\d+)?)?) ?(?P<half>[ap]m)?"
    r" ?(?P<zone>z|utc|gmt|[-+]\d\d(?::?\d\d)?)?)?"
)
YEAR = r"(?P<year>\d{4}|\d\d)"
DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er)?"
NAME = r"(?P<month>\pL{3,10})\.?"
CLEAR_FORMS = (
    r"(?P<year>\d{4})[-/.](?P<month>\d\d?|\pL{3})[-/.](?P<day>\d\d?)",
    rf"{DAY}\.?[- /]?(?:de )?{NAME},?[- /]?(?:de )?{YEAR}",
    rf"{NAME}[- ]{DAY},?[- ]{YEAR}",
)
# With points and a short year, two digits each: 1.2.10 is a version number.
ORDERED_FORMS = (
    rf"(?P<day>\d\d?)[-/](?P<month>\d\d?)[-/]{YEAR}",
    r"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?(?P<year>\d{4})",
    r"(?P<day>\d\d)\.(?P<month>\d\d)\.(?P<year>\d\d)",
)
ISO = r"^\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d{1,6})?)?)?$"
ROUGHLY = re.compile(r"\d[-/.] ?\w+[-/.] ?\d|\d.*[^\W\d]{3}.*\d\d|[^\W\d]{3}.*\d.+\d\d")
LONGEST = 60
# As in POSIX, 68 is 2068 and 69 is 1969.
FIRST_SHORT_YEAR = "69"
MOMENT = "datetime64[us]"
EARLIEST, LATEST = np.datetime64("0001-01-01", "us"), np.datetime64("9999-12-31T23:59:59", "us")


@dataclass(frozen=True)
class Dates:
    # NaT where the text is not a date.
    values: np.ndarray
    day_first: bool | None = None
    had_zones: bool = False


def may_hold_dates(sample: list[str]) -> bool:
    return any(len(text) < LONGEST and ROUGHLY.search(text) for text in sample)


def read_dates(
    cells: Distinct, filled: np.ndarray, day_first: bool | None, usual: bool | None
) -> Dates:
    """Each distinct text as a date. `day_first` is imposed, while `usual` only settles doubt."""
    values = np.full(len(filled), "NaT", MOMENT)
    iso = matching(cells.trimmed, ISO) & filled
    values[iso] = _parse_iso(cells.trimmed.filter(iso))
    swapped, had_zones = values.copy(), False
    left = np.flatnonzero(filled & ~iso)
    for form in CLEAR_FORMS + ORDERED_FORMS:
        if not len(left):
            break
        text = pc.utf8_lower(cells.trimmed.take(left))
        parts = pc.extract_regex(text, f"^{WEEKDAY}{form}{TIME}$")
        found = np.asarray(parts.is_valid())
        if found.any():
            parts, where = parts.drop_null(), left[found]
            had_zones |= bool(matching(parts.field("zone"), "[1-9]").any())
            values[where] = swapped[where] = _assemble(parts, "day", "month")
            if form in ORDERED_FORMS:
                swapped[where] = _assemble(parts, "month", "day")
            left = left[~found]

    differ = values.view(np.int64) != swapped.view(np.int64)
    if not differ.any():
        return Dates(values, None, had_zones)
    if day_first is None:
        by_day, by_month = (cells.counts[~np.isnat(each)].sum() for each in (values, swapped))
        day_first = bool(by_day > by_month) if by_day != by_month else usual
        if day_first is None and 2 * by_day >= cells.counts[filled].sum():
            raise AmbiguousCell(
                cells.first_row(differ),
                "in which the day or the month could come first: set whether the day comes first",
            )
    return Dates(values if day_first else swapped, day_first, had_zones)


def _assemble(parts: pa.StructArray, day: str, month: str) -> np.ndarray:
    field = {each.name: pd.Series(parts.field(each.name), dtype="str") for each in parts.type}
    year = field["year"]
    century = pd.Series(np.where(year < FIRST_SHORT_YEAR, "20", "19"), dtype="str")
    year = year.mask(year.str.len() == 2, century + year)
    hour = field["hour"].replace("", "0").astype(int)
    hour = hour.mask(field["half"] != "", hour % 12 + 12 * (field["half"] == "pm"))
    months = field[month].map(MONTH_NUMBERS).astype("str")
    date = year + "-" + months + "-" + field[day]
    time = hour.astype("str").str.zfill(2) + ":" + field["rest"].replace("", "00").str[:12]
    zone = field["zone"].str.replace("^[a-z]+", "", regex=True)
    return _parse_iso(pa.array(date + " " + time + zone))


def _parse_iso(text: pa.Array) -> np.ndarray:
    try:
        moments = np.asarray(text.cast(pa.timestamp("us")))
    except pa.ArrowInvalid:
        parsed = pd.to_datetime(text.to_pandas(), format="ISO8601", errors="coerce", utc=True)
        moments = parsed.dt.tz_localize(None).to_numpy(MOMENT)
    return np.where(out_of_range(moments), np.datetime64("NaT", "us"), moments)


def out_of_range(moments: np.ndarray) -> np.ndarray:
    return np.asarray((moments < EARLIEST) | (moments > LATEST))
