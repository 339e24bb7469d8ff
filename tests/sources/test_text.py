import numpy as np
import pytest
from sources.pictures import depth_scene

from gesture.errors import InputError
from gesture.sources import read_frame, walk
from gesture.sources.frame import ReadOptions

MILLIMETRES = depth_scene((40, 50))
METRES = MILLIMETRES / 1000


def table(separator=",", cell="{:g}", values=METRES, end="\n"):
    return "".join(separator.join(map(cell.format, row)) + end for row in values)


def numbered():
    rows = [f"{number},{line}" for number, line in enumerate(table().splitlines(keepends=True))]
    return "".join(["," + ",".join(map(str, range(50))) + "\n", *rows])


SPELLINGS = {
    "commas": table(),
    "commas and spaces": table(", "),
    "aligned": table(" ", "{:12.5e}", end=" \r\n"),
    "tabs": table("\t"),
    "byte order mark": "\ufeff" + table(),
    "semicolons and decimal commas": table(";").replace(".", ","),
    "spaces and decimal commas": table(" ").replace(".", ","),
    "Excel's Unicode text": table("\t", end="\r\n").encode("utf-16"),
    "a title in Windows-1252": ("Tiefe, Größe in m\n" + table()).encode("cp1252"),
    "quoted": table(cell='"{:g}"'),
    "a separator at each line's end": table(end=",\n"),
    "title and column names": "Depth map" + "," * 49 + "\n" + "x," * 49 + "x\n" + table(),
    "comments and empty rows": "# metres\n\n" + table() + "," * 49 + "\n\n",
    "pandas": numbered(),
    "printed by OpenCV": "[" + table(", ", end=";\n").removesuffix(";\n") + "]",
}


def read(tmp_path, text, name="a.csv", **options):
    (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_frame(tmp_path / name, ReadOptions(**options)).pixels


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_matrix_and_is_found_in_a_folder(tmp_path, spelling):
    np.testing.assert_array_equal(read(tmp_path, SPELLINGS[spelling]), METRES)
    assert list(walk([tmp_path])) == [tmp_path / "a.csv"]


def test_empty_cells_are_invalid_pixels_and_keep_their_place(tmp_path):
    values = np.where((METRES > 0) & (METRES < 1), METRES, np.nan)
    np.testing.assert_array_equal(read(tmp_path, table(values=values).replace("nan", "")), values)
    assert list(walk([tmp_path])) == [tmp_path / "a.csv"]


@pytest.mark.parametrize("separator", ["\n", ","])
def test_one_long_list_needs_its_size(tmp_path, separator):
    text = separator.join(map(str, MILLIMETRES.ravel()))
    with pytest.raises(InputError, match="give size="):
        read(tmp_path, text)
    np.testing.assert_array_equal(read(tmp_path, text, size=(50, 40)), MILLIMETRES)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (table().replace("1.5", "#DIV/0!", 1), "line 1 holds '#DIV/0!'"),
        (table() + "1,2,3", "line 41 has 3 numbers and line 1 has 50"),
        (table(cell='"{:,}"', values=MILLIMETRES), "thousands separators"),
        (table(";", "{:,}", MILLIMETRES).replace(",", "."), "thousands separators"),
        (table(cell='"{:,}"', values=MILLIMETRES.clip(max=1000)), "1.000 stands beside"),
        ("Remember to buy a tripod.\n", "not a matrix"),
    ],
    ids=range(6),
)
def test_what_is_ambiguous_or_broken_names_the_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text)


def matrix(name, side, numbers):
    return f"{name}: !!opencv-matrix\n  rows: {side}\n  cols: {side}\n  dt: f\n  data: {[1.5] * numbers}\n"


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (matrix("K", 3, 9), "no OpenCV matrix of a frame's size"),
        (matrix("depth", 20, 400) + matrix("amplitude", 20, 400), r"several matrices \(depth, amplitude\)"),
        (matrix("depth", 90_000, 4), "fewer numbers than its size"),
    ],
    ids=range(3),
)
def test_opencv_storage_must_hold_one_frame(tmp_path, body, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, "%YAML:1.0\n" + body, "a.yml")


def test_a_huge_text_is_refused_unread(tmp_path):
    with (tmp_path / "a.txt").open("wb") as file:
        file.truncate(65_000_000)
    with pytest.raises(InputError, match="limit of 64 MB"):
        read_frame(tmp_path / "a.txt")


@pytest.mark.parametrize("mark", ["NA", "nan", "NaN", "#N/A", "null", "-"])
def test_a_table_with_a_word_for_invalid_pixels_is_read(tmp_path, mark):
    depth = np.where(np.arange(160) < 100, 0, depth_scene())
    np.savetxt(tmp_path / "a.csv", np.where(depth > 0, depth.astype(str), mark), "%s", ",")
    (path,) = walk([tmp_path])
    np.testing.assert_array_equal(np.nan_to_num(read_frame(path).pixels), depth)


def test_an_empty_row_between_a_title_and_the_column_names_is_no_pixel(tmp_path):
    above = f"Frame 1{',' * 159}\n{',' * 159}\n{','.join(f'V{n}' for n in range(160))}"
    np.savetxt(tmp_path / "a.csv", depth_scene(), "%d", ",", header=above, comments="")
    np.testing.assert_array_equal(read_frame(tmp_path / "a.csv").pixels, depth_scene())


def test_thousands_marks_in_some_columns_are_named(tmp_path):
    rows = (
        ";".join(f"{cell:,}" if n < 80 else str(cell) for n, cell in enumerate(row)) for row in depth_scene()
    )
    (tmp_path / "a.csv").write_text("\n".join(rows))
    with pytest.raises(InputError, match="without thousands separators"):
        read_frame(tmp_path / "a.csv")


def test_a_table_with_a_word_of_its_own_is_not_dropped_silently(tmp_path):
    depth = np.where(np.arange(160) < 100, 0, depth_scene())
    np.savetxt(tmp_path / "a.csv", np.where(depth > 0, depth.astype(str), "invalid"), "%s", ",")
    (path,) = walk([tmp_path])
    with pytest.raises(InputError, match="'invalid', which is not a number"):
        read_frame(path)


def test_three_decimals_throughout_are_no_thousands_marks(tmp_path):
    values = MILLIMETRES.clip(min=1)
    np.testing.assert_array_equal(read(tmp_path, table(cell="{:.3f}", values=values)), values)
