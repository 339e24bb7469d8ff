"""From a file's bytes to its text."""

from pathlib import Path


def read_text(path: Path, most_bytes: int = -1) -> str:
    """In whichever encoding it was saved."""
    import chardet  # on first use, since most runs read no text

    with path.open("rb") as file:
        content = file.read(most_bytes)
    encoding = chardet.detect(content, max_bytes=len(content) + 1, prefer_superset=True)["encoding"]
    return content.decode(encoding or "utf-8", "replace")
