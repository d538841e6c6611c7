import codecs

import pytest

from splendor_sim.errors import InputError
from splendor_sim.files.text import MAX_BYTES, read_text
from splendor_sim.files.values import whole_number

TEXT = "André\u2019s deck\nsecond line\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_every_way_of_saving_gives_the_same_text(tmp_path, encoding, line_end):
    path = tmp_path / "a [b].txt"
    path.write_bytes(TEXT.replace("\n", line_end).encode(encoding))
    assert read_text(path) == TEXT


@pytest.mark.parametrize("name", ["€", "→", "★", "Дима", "宝石", "💎", "Zoë", "\u200b"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le"])
def test_a_short_file_is_not_taken_for_another_encoding(tmp_path, name, encoding):
    text, path = f"name,points,white,blue\n{name},3,4,4\n", tmp_path / "nobles.csv"
    path.write_bytes(text.encode(encoding))
    assert read_text(path) == text


@pytest.mark.parametrize(
    ("raw", "text"),
    [
        (codecs.BOM_UTF8 + b"Jos\xe9\n", "José\n"),
        (b"Jos\xe9\r\n\x1a", "José\n"),
        (b"Jos\xe9 \x81\n", "José \ufffd\n"),
        pytest.param(b"a = 1\n" * 50_000 + b"# \xe9\n", "a = 1\n" * 50_000 + "# é\n", id="late"),
        (b"", ""),
    ],
)
def test_stray_bytes_do_not_spoil_the_rest(tmp_path, raw, text):
    (tmp_path / "a.txt").write_bytes(raw)
    assert read_text(tmp_path / "a.txt") == text


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        (b"PK\x03\x04abc", "xlsx"),
        (b"{\\rtf1 x}", "rich-text"),
        (b"ab\0cd efgh", "not a text file"),
        (codecs.BOM_UTF16_LE + b"a\0b", "cut short"),
        pytest.param(b"a" * (MAX_BYTES + 1), "limit of 1,000,000 bytes", id="large"),
    ],
)
def test_what_is_not_text_is_named(tmp_path, raw, cause):
    path = tmp_path / "cards.csv"
    path.write_bytes(raw)
    with pytest.raises(InputError, match=rf"cards\.csv: .*{cause}"):
        read_text(path)


def test_missing_files_and_folders(tmp_path):
    (tmp_path / "mine.toml.txt").touch()
    with pytest.raises(InputError, match=r"no such file; did you mean 'mine\.toml\.txt'"):
        read_text(tmp_path / "mine.toml")
    with pytest.raises(InputError, match="a folder"):
        read_text(tmp_path)
    with pytest.raises(InputError, match="not a possible file name"):
        read_text("a\0b")


@pytest.mark.parametrize(
    "three", [3, 3.0, "3", " 3 ", "+3", "03", "3.0", "3,0", "3.000", "3.00E+00", "\uff13"]
)
def test_spellings_of_a_whole_number(three):
    assert whole_number(three, 0, 20, "x") == 3


@pytest.mark.parametrize(
    "value", [True, None, 2.5, "2,5", -1, 21, "nan", float("nan"), float("inf"), "1e99", "3 4", ""]
)
def test_other_values_are_refused(value):
    with pytest.raises(InputError, match="x must be a whole number from 0 to 20"):
        whole_number(value, 0, 20, "x")


def test_a_separator_that_could_mean_thousands_is_not_guessed():
    assert whole_number("1_000", 0, 9999, "id") == 1000
    with pytest.raises(InputError, match="may be a decimal or 1000"):
        whole_number("1,000", 0, 9999, "id")
