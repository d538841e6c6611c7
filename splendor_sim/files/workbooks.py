"""Reads the cells of .xlsx and .ods workbooks as text.

Calamine reads the values. Two things are looked up in the workbook's XML:
cells with an error or no saved result, which would pass for zero, and merged cells in .ods files.
"""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree import ElementTree
from zipfile import ZipFile

from splendor_sim.errors import InputError

MAX_BYTES = 20_000_000
"""The limit on the file, which may hold pictures, and also on its XML once unpacked."""
MAX_CELLS = 2_000_000

_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_NOT_CALCULATED = "=(not calculated)"


@dataclass
class _Marks:
    """What calamine leaves out of one sheet, by row and column from 0."""

    errors: dict[tuple[int, int], str] = field(default_factory=dict)
    merged_rows: dict[tuple[int, int], int] = field(default_factory=dict)


def is_workbook(raw: bytes) -> bool:
    return raw.startswith(b"PK\x03\x04")


def read_workbook(raw: bytes, name: str, hidden_too: bool) -> dict[str, list[list[str]]]:
    """Reads the rows of each sheet. A cell that is merged over several rows is given in each."""
    if len(raw) > MAX_BYTES:
        raise InputError(f"{name}: the file is larger than the limit of {MAX_BYTES:,} bytes")
    try:
        return dict(_sheets(raw, name, hidden_too))
    except InputError:
        raise
    except Exception as error:  # Zip, zlib, the XML parser and calamine each have their own.
        raise InputError(
            f"{name}: this cannot be read as an .xlsx or .ods workbook ({error}); "
            "save it again, or as CSV"
        ) from None


def _sheets(raw: bytes, name: str, hidden_too: bool) -> Iterator[tuple[str, list[list[str]]]]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    archive = ZipFile(io.BytesIO(raw))
    if sum(each.file_size for each in archive.filelist if ".xml" in each.filename) > MAX_BYTES:
        raise InputError(f"{name}: unpacked, it is larger than the limit of {MAX_BYTES:,} bytes")
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(raw))
    is_ods = "content.xml" in archive.namelist()
    marked = dict(_ods_marks(archive) if is_ods else _xlsx_marks(archive))
    for each in workbook.sheets_metadata:
        is_wanted = hidden_too or each.visible == SheetVisibleEnum.Visible
        if each.typ != SheetTypeEnum.WorkSheet or not is_wanted:
            continue
        sheet = workbook.get_sheet_by_name(each.name, load_merged_cells=not is_ods)
        marks = marked[each.name]
        last_row, last_column = sheet.end or (0, 0)
        if (last_row + 1) * (last_column + 1) > MAX_CELLS:
            raise InputError(f"{name}:{each.name}: it spans more than {MAX_CELLS:,} cells")
        rows = [
            [marks.errors.get((y, x)) or _text(value) for x, value in enumerate(row)]
            for y, row in enumerate(sheet.to_python(skip_empty_area=False))
        ]
        for corner, (bottom, _) in () if is_ods else sheet.merged_cell_ranges:
            marks.merged_rows[corner] = bottom - corner[0] + 1
        for (top, column), count in marks.merged_rows.items():
            for row in rows[top + 1 : top + count]:
                row[column : column + 1] = rows[top][column : column + 1]
        yield each.name, rows


def _text(value: object) -> str:
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def _xlsx_marks(archive: ZipFile) -> Iterator[tuple[str, _Marks]]:
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    parts = {link.get("Id"): link.attrib["Target"].removeprefix("/xl/") for link in links}
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
        link = next(value for key, value in sheet.items() if key.endswith("}id"))
        marks = _Marks()
        for cell in ElementTree.fromstring(archive.read(f"xl/{parts[link]}")).iterfind(".//{*}c"):
            kind, value = cell.get("t"), cell.findtext("{*}v")
            has_no_result = cell.find("{*}f") is not None and not value and kind != "str"
            if kind == "e" or has_no_result:
                marks.errors[_position(cell.attrib["r"])] = value or _NOT_CALCULATED
        yield sheet.attrib["name"], marks


def _position(reference: str) -> tuple[int, int]:
    """Converts a reference such as `B7` to a row and column from 0: here 6 and 1."""
    letters = re.sub(r"\d", "", reference)
    column = sum((ord(letter) - ord("A") + 1) * 26**nth for nth, letter in enumerate(letters[::-1]))
    return int(reference.removeprefix(letters)) - 1, column - 1


def _ods_marks(archive: ZipFile) -> Iterator[tuple[str, _Marks]]:
    for table in ElementTree.fromstring(archive.read("content.xml")).iter(f"{_ODS_TABLE}table"):
        marks, y = _Marks(), 0
        for row in table.iter(f"{_ODS_TABLE}table-row"):
            x = 0
            for cell in row:
                if "error" in cell.attrib.values():
                    marks.errors[y, x] = "".join(cell.itertext())
                if (count := _ods_count(cell, "rows-spanned")) > 1:
                    marks.merged_rows[y, x] = count
                x += _ods_count(cell, "columns-repeated")
            y += _ods_count(row, "rows-repeated")
        yield table.attrib[f"{_ODS_TABLE}name"], marks


def _ods_count(element: ElementTree.Element, what: str) -> int:
    return int(element.get(f"{_ODS_TABLE}number-{what}", 1))
