"""URLs of cameras, web hooks and brokers. Their logins, paths and queries are secrets, and never shown."""

import os
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from urllib.parse import quote, unquote, urlsplit

from gesture.errors import GestureError, InputError
from gesture.remedies import OPEN_CAMERA

CAMERA_SCHEMES = ("rtsp", "rtsps", "http", "https")
CAMERA_PASSWORD_VARIABLE = "GESTURE_CAMERA_PASSWORD"

_MASK = "***"
# An @ after the first / ? or # may end a password that nobody escaped, so then nothing is surely the host.
_PARTS = re.compile(
    r"(?:[^/?#]*@)?(?P<address>(?:[\w.-]+|\[[\w:.%]+\])(?::\d+)?)(?:/|(?P<target>[/?#][^@]*))?"
)
_IN_TEXT = re.compile(r"""\b\w+://(?:.*@)?\S*[^\s'",;.:)]""")
# A scheme, a login or a query. `Path` leaves one slash of a scheme's two, and a drive has only one letter.
_SIGNS = re.compile(r"^\s*[a-z][a-z\d]+:[/\\]|^[^/\\]+:[^/\\]+@[\w.-]+[:/]|\?\w+=", re.IGNORECASE)


def shown(url: str) -> str:
    """The scheme, host and port of a URL, which need not be valid. Any other part may be a secret."""
    scheme = match[0] if (match := re.match(r"\w+://", url)) else ""
    parts = _PARTS.fullmatch(url, len(scheme))
    return scheme + (parts["address"] + (f"/{_MASK}" if parts["target"] else "") if parts else _MASK)


def masked(text: str) -> str:
    """Text from a user or another program, with each URL in it as `shown` gives it."""
    return _IN_TEXT.sub(lambda url: shown(url[0]), text)


def refuse_url(name: str | os.PathLike[str], error: type[GestureError] = InputError) -> None:
    """Raises if `name` is a URL. Taken for a file's name, it would be shown whole in messages and records."""
    if _SIGNS.search(text := os.fspath(name)) and not os.path.lexists(text):
        raise error(f"a name that was given is a URL, which only a camera can have: {OPEN_CAMERA}")


@dataclass(frozen=True)
class Url:
    """A checked URL. It prints as `shown` gives it."""

    scheme: str
    host: str
    port: int | None
    target: str = field(repr=False)  # path and query
    user: str | None = field(repr=False)
    password: str | None = field(repr=False)

    @property
    def address(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{host}:{self.port}" if self.port else host

    def revealed(self) -> str:
        """With its password: for the library that connects, and for nothing else."""
        login = ":".join(quote(part, safe="") for part in (self.user, self.password) if part is not None)
        return f"{self.scheme}://{login and login + '@'}{self.address}{self.target}"

    def __str__(self) -> str:
        return f"{self.scheme}://{self.address}" + (f"/{_MASK}" if self.target.strip("/") else "")


def parse_url(text: str, schemes: Collection[str], password_variable: str) -> Url:
    """A URL that names a user and no password takes it from the environment. Raises InputError."""
    text = text.strip()
    escape = f"In a password, write / ? # [ ] as %2F %3F %23 %5B %5D, or put it in {password_variable}"
    if text.partition("://")[0].lower() not in schemes:
        raise InputError(f"the URL must start with {' or '.join(f'{scheme}://' for scheme in schemes)}")
    try:
        parts = urlsplit(text)
        port, host = parts.port, (parts.hostname or "").encode("idna").decode()
    except ValueError:  # its message quotes what it took for a port, which may be half a password
        raise InputError(f"the URL has a bad host or port{'. ' + escape if '@' in text else ''}") from None
    if ":" in parts.netloc and "@" in parts.path + parts.query + parts.fragment:
        raise InputError(f"the URL has an @ after its host: write that as %40. {escape}")
    if not host or port == 0 or not re.fullmatch(r"[\w.:%-]+", host):
        raise InputError("the URL has a bad host or port")
    user = None if parts.username is None else unquote(parts.username)
    password = None if parts.password is None else unquote(parts.password)
    if user is not None and password is None:
        password = os.environ.get(password_variable)
    target = quote(parts.path + (parts.query and f"?{parts.query}"), safe="%/?:@!$&'()*+,;=[]")
    return Url(parts.scheme, host, port, target, user, password)


def camera_url(text: str) -> Url:
    return parse_url(text, CAMERA_SCHEMES, CAMERA_PASSWORD_VARIABLE)
