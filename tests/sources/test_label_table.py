import csv
import io
import json
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sources.given import upload, workbook

from gesture.errors import InputError
from gesture.sources.datasets.gather import gather_labelled
from gesture.sources.datasets.uploads import store_uploads
from gesture.sources.readers import label_table
from gesture.sources.readers.label_table import is_label_table

CLEAN = "file,label,person\nframes/a.png,1,Ann\nframes/b.png,2,Ann\nframes/é c.png,拳头,Bo\n"
ROWS = [("frames/a.png", "1", "Ann"), ("frames/b.png", "2", "Ann"), ("frames/é c.png", "拳头", "Bo")]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("set")
    for name in [*(row[0] for row in ROWS), "1/x/a.png", "1/y/a.png", "2/x/a.png", "2/x/b.png"]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    return folder


def read(folder, text, name="labels.csv"):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return gather_labelled([folder / name]).entries


def plain(folder, rows):
    return [(row.path.relative_to(folder).as_posix(), row.label, row.person) for row in rows]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";").replace(";1;", ";1,0;"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("file,label,person", "FILE,Label,Person"),
        'Labels of the 12" set; by file, label\n,,\n\n' + CLEAN.replace("\n", "\n,,\n\n"),
        CLEAN.replace("frames/", ".\\frames\\"),
        CLEAN.replace(",1,", ",1.0,").replace(",2,", ",2.00,"),
        CLEAN.replace(",1,", ",1.000000e+00,").replace(",2,", ",2E+00,"),
        CLEAN.replace("frames/a.png", "Frames/A.PNG"),
        unicodedata.normalize("NFD", CLEAN),
        CLEAN.replace("\n", ",,\n"),
        CLEAN + CLEAN,
        CLEAN.replace("2,Ann", "2,Ann."),
        CLEAN.replace("file,label,person", "Image Path,class_name,Subject ID"),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace("frames/", "C:\\Users\\ann\\frames\\"),
        CLEAN.replace("file,", "id,").replace(".png", ""),
        "filename, 1, 2, 拳头, user\nframes/a.png, 1, 0, 0, Ann\n"
        "frames/b.png, 0, 1, 0, Ann\nframes/é c.png, 0, 0, 1, Bo",
        CLEAN.replace("2,Ann", "２,ANN"),
    ],
)
def test_a_table_as_spreadsheets_save_it_gives_the_clean_tables_rows(folder, text):
    assert plain(folder, read(folder, text)) == ROWS
    assert is_label_table(folder / "labels.csv")


@settings(derandomize=True, deadline=None, database=None, max_examples=40)
@given(
    st.permutations(range(4)),
    st.permutations(ROWS),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.text('a,;"\n', max_size=6),
)
def test_order_quoting_and_other_columns_change_nothing(folder, columns, rows, separator, quoting, note):
    text = io.StringIO()
    table = [("file", "label", "person", "notes"), *((*row, note) for row in rows)]
    csv.writer(text, delimiter=separator, quoting=quoting).writerows(
        [row[i] for i in columns] for row in table
    )
    assert plain(folder, read(folder, text.getvalue())) == ROWS


def test_a_take_is_the_columns_or_else_the_folder(folder):
    rows = read(folder, "file,label\n2/x/b.png,2\n1/y/a.png,1\n2/x/a.png,2\n1/x/a.png,1")
    assert [(row.name, row.take, row.person) for row in rows] == [
        ("1/x/a.png", "x", None),
        ("1/y/a.png", "y", None),
        ("2/x/a.png", None, None),
        ("2/x/b.png", None, None),
    ]
    rows = read(folder, "file,label,take\n2/x/a.png,2,2.0\n2/x/b.png,2,1.5")
    assert [(row.name, row.take) for row in rows] == [("2/x/b.png", "1.5"), ("2/x/a.png", "2")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Title\n\n" + CLEAN + "\ngone.png,1,Bo", r"labels.csv: row 8: 'gone.png' is missing$"),
        (CLEAN + ".\\frames\\a.png,3,Ann", r"row 5: './frames/a.png' has the label '3', but '1' in row 2"),
        (CLEAN + "frames/a.png,1,Bo", "row 5: .* has the person 'Bo', but 'Ann' in row 2"),
        (CLEAN + "1/x/a.png,,Bo\n,3,Bo", "row 5: '1/x/a.png' has no label; row 6: it names no file"),
        (CLEAN + "1/x/a.png,1\0,Bo", "row 5: .* holds a control character"),
        (CLEAN + "frames,1,Bo", "row 5: 'frames' is a folder"),
        (CLEAN + "a\0b,1,Bo\n" + "x" * 5000 + ",1,Bo", "row 5: .* is missing; row 6"),
        (CLEAN + "1/x/a.png,one, two,Bo", "row 5 has more cells than the header"),
        (CLEAN + '1/x/a.png,1,"Bo\n1/y/a.png,1,Bo', "row 5 has a quotation mark"),
        ("file,label\n" + "gone.png,1\n" * 1000, r"row 6: 'gone.png' is missing; and 995 more. Give a table"),
        (
            "Bild,Geste\na.png,1",
            "`file` and `label`: add or rename them. The first row reads 'Bild,Geste'",
        ),
        ("file,label,Label\n", "two columns called `label`"),
        (CLEAN + "1/x/a.png,#REF!,Bo\n1/y/a.png,NaN,Bo", "row 5: .* has no label; row 6: .* has no label"),
        ("file,label\n", "no row under the header"),
        ("", "no row names"),
        ("file,Geste,Wer\nframes/a.png,1,Bo", r"call the one that does `label` \(it has Geste, Wer\)"),
        ("file,x,y\nframes/a.png,1,0\nframes/b.png,0,1\n1/x/a.png,1,1", "row 4 marks both 'x' and 'y'"),
        ("file,label\na.png,1", "row 2: 'a.png' lies in both x and y: write its folder too"),
        (
            "file,label,split\nframes/a.png,1,test\nframes/b.png,1,spare",
            "row 3: the split 'spare' is none of",
        ),
    ],
    ids=range(19),
)
def test_what_cannot_be_used_is_named_with_its_row(folder, text, message):
    with pytest.raises(InputError, match=message):
        read(folder, text)


def test_an_uploaded_table_reaches_only_the_upload(folder):
    for name in ("../frames/a.png", folder / "frames/a.png"):
        with pytest.raises(InputError, match=r"row 2: .* is not among the uploaded files"):
            gather_labelled(store_uploads([upload("t.csv", f"file,label\n{name},1".encode())]))
    assert len(read(folder / "1", "file,label\n../frames/a.png,1")) == 1
    assert len(read(folder / "1", f"file,label\n{folder / 'frames/a.png'},1")) == 1


def test_excels_plain_csv_keeps_its_accents(folder):
    text = "file;label;person\r\nframes/é c.png;1;Søren\r\nframes/a.png;2;Jürgen\r\n".encode("cp1252")
    assert plain(folder, read(folder, text)) == [
        ("frames/a.png", "2", "Jürgen"),
        ("frames/é c.png", "1", "Søren"),
    ]


def test_json_lines_and_a_workbook_give_the_clean_tables_rows(folder):
    rows = [(name, int(label) if label.isdigit() else label, person) for name, label, person in ROWS]
    lines = [json.dumps(dict(zip(("file_name", "label", "signer"), row, strict=True))) for row in rows]
    assert plain(folder, read(folder, "\n".join(lines), "t.jsonl")) == ROWS
    book = workbook(Notes=[["Recorded in May"]], Labels=[["Our set"], [], ["File", "Label", "Person"], *rows])
    assert plain(folder, read(folder, book, "t.xlsx")) == ROWS
    for name, content, message in [
        ("t.jsonl", f"{lines[0]}\n[1]", "line 2 is no JSON object"),
        (
            "t.jsonl",
            lines[0] + "\n\n" + lines[1].replace("b.png", "z.png"),
            "row 3: 'frames/z.png' is missing",
        ),
        ("t.xlsx", book[:-30], "the workbook is damaged"),
    ]:
        with pytest.raises(InputError, match=message):
            read(folder, content, name)


def test_a_table_past_the_limit_is_refused(folder, monkeypatch):
    monkeypatch.setattr(label_table, "MAX_TEXT_BYTES", 10)
    with pytest.raises(InputError, match="past the limit"):
        read(folder, CLEAN)


def test_a_frame_saved_as_text_is_no_table_of_labels(tmp_path):
    (tmp_path / "depth.csv").write_text("500,501,502\n" * 20)
    assert not is_label_table(tmp_path / "depth.csv")
