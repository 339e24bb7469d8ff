"""One tree of files in the forms that a user can give it."""

import io
import zipfile

import openpyxl


def write_tree(root, files):
    """`files` holds each file's content by its path."""
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)
    return root


def zipped(files, wrappers=""):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, member in files.items():
            archive.writestr(wrappers + name, member)
    return content.getvalue()


def upload(name, content=b"x"):
    """As Streamlit hands it over, after a browser has sent it."""
    file = io.BytesIO(content)
    file.name, file.size = name.replace('"', "%22"), len(content)
    return file


def workbook(**sheets):
    """The bytes of an .xlsx file, from each sheet's rows."""
    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()
