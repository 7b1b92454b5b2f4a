"""From rows of text to a rectangle of cells under a header."""

import re
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
import polars as pl

from ..core import Array
from .grid import SAMPLE, Grid, Row, check_shape
from .header import filled, find_header
from .numerals import PATTERNS, is_number, is_word


@dataclass(frozen=True, eq=False)
class Cells:
    """A table as it was typed."""

    header: list[str] | None
    text: pl.DataFrame  # one column of strings for each column of the file, each with its own name
    lines: Array  # each row's line in the file, from 1
    notes: list[str]


def read_cells(grid: Grid, header: int | None, separator_given: bool) -> Cells:
    top, notes = list(islice(grid.rows, SAMPLE)), list(grid.notes)
    if not top:
        raise ValueError("it holds only blank lines: save or export it again")
    check_shape(columns=max(len(cells) for _, cells in top))
    if grid.separator == "," and not separator_given and header != 0:
        check_commas(top)
    if grid.separator == " " and not separator_given:
        check_spaces(top)
    line = find_header(top) if header is None else header
    names = dict(top).get(line)
    if line and not names:
        raise ValueError(f"line {line} is blank or too far down to be the header: set header")
    body = [row for row in top if row[0] > line]
    while not line and body and filled(body[0][1]) == 1 and any(map(is_word, body[0][1])):
        del body[0]  # a title
    if not body:
        raise ValueError("it has no rows of data below its first lines: export it again")
    if skipped := len(top) - len(body) - bool(line):
        notes.append(f"Skipped {counted(skipped, 'line')} above the table.")
    if header is None and not names:
        notes.append(f"No header was found, so line {body[0][0]} is data: if not, set header.")
    elif header is None and names and any(map(is_number, names)):
        notes.append(f"Line {line} was read as the column names: if it is data, set header to 0.")

    widths = [len(cells) for _, cells in body]
    if names and names[0] == "#" and grid.separator == " " and len(names) > max(widths):
        names = names[1:]  # as numpy writes a header
    width = len(names) if names else max(widths, key=widths.count)
    if names and set(widths) == {width + 1} and starts_with_row_names(body):
        names, width = ["", *names], width + 1  # as R writes a table
        notes.append("The header is one name short, so the first column was read as row names.")
    text, lines = stack(evened(chain(body, grid.rows), width, grid, notes), width)
    if gaps := blank_rows(text, lines):
        notes.append(f"Skipped {counted(gaps, 'blank row')} within the table.")

    blank = [(column.str.strip_chars() == "").all() for column in text]
    keep = [j for j in range(width) if not blank[j] or (names and names[j].strip())]
    names = [names[j] for j in keep] if names else None
    text = text.select(text.columns[j] for j in keep)
    text.columns = distinct(names or [""] * len(keep))
    return Cells(names, text, lines, notes)


def check_commas(top: list[Row]) -> None:
    """One name above lines such as 1,5 is either a column of decimals or a title over two."""
    (_, first), *rest = top
    typed = [",".join(cells).strip() for _, cells in rest]
    pairs = [(row[0], text) for row, text in zip(rest, typed, strict=True) if "," in text]
    if len(first) == 1 and pairs and all(re.fullmatch(r"[-\d.\s]+,\d+", text) for _, text in pairs):
        raise ValueError(
            f"line {pairs[0][0]} holds {pairs[0][1]!r}, which could be one number or two: "
            "set separator to ';' for one, or to ',' for two"
        )


def check_spaces(top: list[Row]) -> None:
    """Lines such as 170 200 are either two columns or one number with its thousands marked."""
    typed = [(line, " ".join(cells).strip()) for line, cells in top[len(top) // 2 :]]
    if all(re.match(PATTERNS["."], text) for _, text in typed):
        line, text = max(typed, key=lambda row: " " in row[1])
        raise ValueError(
            f"line {line} holds {text!r}, which could be one number or several: "
            "set separator to ';' for one, or to a space for several"
        )


def blank_rows(text: pl.DataFrame, lines: Array) -> int:
    """The lines between the first row and the last that no row takes up."""
    spare = int(lines[-1] - lines[0]) + 1 - len(lines)
    breaks = (int(column[:-1].str.count_matches(r"\r\n?|\n").sum()) for column in text)
    return spare and max(0, spare - sum(breaks))


def starts_with_row_names(body: list[Row]) -> bool:
    firsts = [cells[0] for _, cells in body]
    numbered = all(map(str.isdecimal, firsts)) and firsts == sorted(firsts, key=int)
    named = len(set(firsts)) == len(body) and (numbered or all(map(is_word, firsts)))
    return named and any(cells[-1].strip() for _, cells in body)


def evened(rows: Iterable[Row], width: int, grid: Grid, notes: list[str]) -> Iterator[Row]:
    """Rows of one width. A short one is padded and reported; a long one cannot be placed."""
    short, line, size, first = [], 0, width, ""
    for line, cells in rows:
        size, first = len(cells), cells[0]
        if size > width and filled(cells[width:]):
            raise ValueError(
                f"line {line:,} has {size} cells, and the table has {counted(width, 'column')}: "
                f"put quotation marks round any cell that holds {grid.separator!r}, or set header"
            )
        if size < width and grid.separator == " ":
            raise ValueError(
                f"line {line:,} has {size} of the {width} cells, and spaces do not show which "
                "is missing: write NA in the gap, or save it with commas"
            )
        if size < width:
            short.append(line)
        yield line, cells if size == width else (cells + [""] * width)[:width]
    footnote = size == 1 and is_word(first) and " " in first
    if grid.ends_mid_line and short == [line] and not footnote:
        raise ValueError(
            f"it stops after {size} of the {width} cells of line {line:,}, "
            "so it seems to be cut short: export it again, or delete that line"
        )
    if short:
        notes.append(f"Too few cells on {listed(short)}: the last ones count as missing.")


def stack(rows: Iterator[Row], width: int) -> tuple[pl.DataFrame, Array]:
    """Gather rows a batch at a time: as Python strings, they would take several times the room."""
    parts: list[pl.DataFrame] = []
    lines = array("q")
    while True:
        batch: list[str] = []  # flat, as a list of lists would keep the garbage collector busy
        for line, cells in islice(rows, max(400, 100_000 // width)):
            lines.append(line)
            batch += cells
        if not batch:
            return pl.concat(parts), np.array(lines)
        check_shape(len(lines), width)
        flat = pl.Series(batch, dtype=pl.String)
        parts.append(pl.DataFrame({str(j): flat.gather_every(width, j) for j in range(width)}))


def distinct(names: Iterable[str]) -> list[str]:
    """A different name for each column: a blank one is numbered, and so is a repeat."""
    result: dict[str, None] = {}
    for j, typed in enumerate(names, 1):
        name = stem = " ".join(typed.split()) or f"column {j}"
        copies = 1
        while name in result:
            copies += 1
            name = f"{stem} ({copies})"
        result[name] = None
    return list(result)


def counted(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'s' * (n != 1)}"


def listed(lines: list[int] | Array) -> str:
    more = f" and {len(lines) - 5:,} more" if len(lines) > 5 else ""
    return f"line{'s' * (len(lines) > 1)} {', '.join(map(str, lines[:5]))}{more}"
