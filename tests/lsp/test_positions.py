import pytest
from lsprotocol.types import Position

from sscs_lsp.positions import Lines


@pytest.mark.parametrize("encoding, column", [("utf-8", 7), ("utf-16", 4), ("utf-32", 3)])
def test_columns_count_the_encodings_units(encoding, column):
    lines = Lines.of("x\r\né🙂ab\n".encode(), encoding)
    assert lines.offset(Position(1, column)) == 10
    assert lines.position(10) == Position(1, column)


def test_only_the_protocols_line_ends_end_a_line():
    data = "a\f\v\x85\u2028\u2029\x1cb\rc\r\nd\n".encode()
    lines = Lines.of(data, "utf-16")
    found = [lines.position(data.index(letter)) for letter in (b"b", b"c", b"d")]
    assert found == [Position(0, 7), Position(1, 0), Position(2, 0)]
    assert lines.position(len(data)) == Position(3, 0)


def test_positions_that_name_no_place_fall_back():
    lines = Lines.of("🙂b\r\ncd".encode(), "utf-16")
    assert lines.offset(Position(0, 99)) == 5
    assert lines.offset(Position(0, 1)) == 0
    assert lines.offset(Position(9, 0)) == 9
    assert Lines.of(b"", "utf-8").offset(Position(0, 3)) == 0
