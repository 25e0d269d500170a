"""From a file's bytes to a grid of text cells."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, zip_longest
from typing import NamedTuple

import charset_normalizer
import pandas as pd

from nnlib.errors import InputError
from nnlib.progress import Progress

MAX_BYTES, MAX_ROWS, MAX_COLUMNS, MAX_UNPACKED = 10 * 2**20, 100_000, 200, 60 * 2**20
MAX_PREAMBLE = 30  # title and header lines
TOO_MANY_ROWS = f"The table has more than {MAX_ROWS:,} rows, which is the limit."

_SPACES = ("  ", " ")  # a gap of two or more, which lets cells hold single spaces; or any gap
_NUMBER = re.compile(r"\s*[-+−]?[\d.,]+(e[-+]?\d+)?\s*", re.IGNORECASE)
_CELLS_AT_ONCE = 50_000

Lines = Iterable[tuple[int, Sequence[str]]]  # each row with its line number


class Grid(NamedTuple):
    cells: pd.DataFrame  # stripped text, indexed by line number; no blank rows or columns
    separator: str  # empty for a workbook
    sheet: str


def read_grid(raw: bytes, progress: Progress) -> Grid:
    if len(raw) > MAX_BYTES:
        raise InputError(f"The file is larger than {MAX_BYTES // 2**20} MB, which is the limit.")
    if raw.startswith(b"PK\x03\x04"):
        return _read_workbook(raw, progress)
    if raw.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("This is an old .xls or a password-protected workbook: save it as .xlsx.")
    encodings = ["utf_8", "utf_16", "cp1252"]
    text = str(
        charset_normalizer.from_bytes(raw, threshold=1, cp_isolation=encodings).best() or "\0"
    )
    if "\0" in text:
        raise InputError("This is not a table: it must be UTF-8, UTF-16 or Windows text, or .xlsx.")

    lines = io.StringIO(text, newline=None).readlines()
    if text.startswith("sep="):  # a hint for Excel
        lines[0] = "\n"
    separator = _separator(lines)
    try:
        return Grid(_gather(_split(lines, separator), len(lines), progress), separator, "")
    except csv.Error:
        raise InputError("A quotation mark is opened but never closed.") from None


def _split(lines: Iterable[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    if separator == "  ":
        lines, separator = (re.sub(r"\s{2,}|\t", "\t", line.strip()) for line in lines), "\t"
    elif separator == " ":
        lines = (" ".join(line.split()) for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    for row in reader:
        if reader.line_num > line + MAX_PREAMBLE or (row and row[-1].endswith("\n")):
            raise csv.Error
        yield line, row
        line = reader.line_num + 1


def _separator(lines: list[str]) -> str:
    """The separator that cuts most lines into equally many cells.

    Commas and spaces also occur inside cells, so among those the one that frees most numbers wins.
    """
    sample = [line.replace('"', "") if line.count('"') % 2 else line for line in lines[:400]]
    sample = [line[:20_000] for line in sample if line.strip()]

    def score(separator: str) -> int:
        rows = [row for line in sample for row in _split_leniently(line, separator)]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if 2 * widths.total() < len(rows) or not widths:
            return -1
        usual = widths.most_common(1)[0][0]
        cells = (cell for row in rows if len(row) == usual for cell in row)
        return sum(len(cell.strip()) for cell in cells if _is_number(cell))

    def even_lines(separator: str) -> int:
        widths = Counter(len(row) for line in sample for row in _split_leniently(line, separator))
        return max((count for width, count in widths.items() if width > 1), default=0)

    clear = next((separator for separator in ";\t|" if score(separator) > 0), None)
    return clear or max((",", ";", "\t", max(_SPACES, key=even_lines)), key=score)


def _split_leniently(line: str, separator: str) -> list[list[str]]:
    try:
        return [row for _, row in _split([line], separator)]
    except csv.Error:
        return []


def _is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell)) and not cell.endswith(",") and cell.count(",") < 2


def _gather(lines: Lines, expected: int, progress: Progress) -> pd.DataFrame:
    """Rows go into Arrow a few at a time: millions of Python strings would not fit the server."""
    filled = ((line, _trimmed(row)) for line, row in lines if "".join(row).strip())
    parts, rows, batch_size = [], 0, MAX_PREAMBLE
    while batch := dict(islice(filled, batch_size)):
        rows, width = rows + len(batch), max(map(len, batch.values()))
        if width > MAX_COLUMNS:
            raise InputError(f"The table has more than {MAX_COLUMNS} columns, which is the limit.")
        if rows > MAX_ROWS + MAX_PREAMBLE:
            raise InputError(TOO_MANY_ROWS)
        columns = dict(enumerate(zip_longest(*batch.values(), fillvalue="")))
        parts.append(pd.DataFrame(columns, index=list(batch), dtype="str"))
        batch_size = max(_CELLS_AT_ONCE // width, 2_000)
        progress(min(1, rows / max(1, expected)))
    if not parts:
        return pd.DataFrame()
    cells = pd.concat(parts).astype("str").apply(lambda column: column.fillna("").str.strip())
    return cells.loc[:, (cells != "").any()]


def _trimmed(row: Sequence[str]) -> Sequence[str]:
    """Without the empty cells that spreadsheets leave far to the right."""
    return row[:MAX_COLUMNS] if not "".join(row[MAX_COLUMNS:]).strip() else row


def _read_workbook(raw: bytes, progress: Progress) -> Grid:
    """The first sheet that holds a table."""
    from openpyxl.reader.excel import ExcelReader

    damaged = InputError("The workbook is damaged, or is not an .xlsx file.")
    try:
        archive = zipfile.ZipFile(io.BytesIO(raw))
    except zipfile.BadZipFile:
        raise damaged from None
    if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED:
        raise InputError(
            f"The workbook unpacks to more than {MAX_UNPACKED // 2**20} MB, which is the limit. "
            "Save it as CSV."
        )

    def guarded(items: Iterable) -> Iterator:
        try:
            yield from items
        except Exception:  # openpyxl passes on whatever a damaged part makes its parsers raise
            raise damaged from None

    def sheets() -> Iterator:
        reader = ExcelReader(io.BytesIO(raw), read_only=True, data_only=True)
        reader.read()
        paths = {sheet.name: part.target for sheet, part in reader.parser.find_sheets()}
        for sheet in reader.wb.worksheets:
            if sheet.sheet_state == "visible":
                sheet.reset_dimensions()  # other programs write wrong ones
                # Counting the rows that end in a value refuses a long sheet without parsing it.
                xml = archive.read(paths[sheet.title])
                yield sheet, xml.count(b"</c></row>")

    for sheet, rows in guarded(sheets()):
        if rows > MAX_ROWS + MAX_PREAMBLE:
            raise InputError(TOO_MANY_ROWS)
        texts = (
            ["" if cell is None else str(cell) for cell in row] for row in guarded(sheet.values)
        )
        cells = _gather(enumerate(texts, start=1), rows, progress)
        if min(cells.shape) >= 2:
            return Grid(cells, "", sheet.title)
    return Grid(pd.DataFrame(), "", "")
