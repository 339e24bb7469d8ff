"""URLs of cameras, web hooks and brokers, any of which may hold a password."""

import os
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from urllib.parse import quote, unquote, urlsplit

from gesture.errors import InputError

CAMERA_SCHEMES = ("rtsp", "http", "https")
CAMERA_PASSWORD_VARIABLE = "GESTURE_CAMERA_PASSWORD"

_MASK = "***"
_USER = re.compile(r"(?:\w+://)?+[^:]*:")
# Many cameras take it in the query or even the path, as in /user=admin&password=x or ?usr=admin&pwd=x.
_PARAMETER = re.compile(r"(?:pass\w*?|pwd?|pas|token|secret|key|auth\w*?|[?&]p)=", re.IGNORECASE)


def shown(url: str) -> str:
    """The text with any password masked. It need not be a valid URL."""
    end = parameter.end() if (parameter := _PARAMETER.search(url)) else None
    at = url.rfind("@")  # the last, since a password that nobody escaped may hold one
    if at >= 0 and (user := _USER.match(url, 0, at)):
        if end is not None and end <= at:  # either may be the password
            return url[: min(user.end(), end)] + _MASK
        return user[0] + _MASK + _without_parameter(url[at:])
    return _without_parameter(url)


def _without_parameter(path: str) -> str:
    parameter = _PARAMETER.search(path)
    return path[: parameter.end()] + _MASK if parameter else path


@dataclass(frozen=True)
class Url:
    """A checked URL. It prints without its password."""

    scheme: str
    host: str
    port: int | None
    target: str = field(repr=False)  # path and query
    user: str | None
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
        return f"{self.scheme}://{self.address}{_without_parameter(self.target)}"


def parse_url(text: str, schemes: Collection[str], password_variable: str) -> Url:
    """A URL that names a user and no password takes it from the environment. Raises InputError."""
    text = text.strip()

    def refusal(cause: str) -> InputError:
        return InputError(f"the URL {shown(text)} {cause}")

    escape = f"In a password, write / ? # [ ] as %2F %3F %23 %5B %5D, or put it in {password_variable}"
    if text.partition("://")[0].lower() not in schemes:
        raise refusal(f"must start with {' or '.join(f'{scheme}://' for scheme in schemes)}")
    try:
        parts = urlsplit(text)
        port, host = parts.port, (parts.hostname or "").encode("idna").decode()
    except ValueError:  # its message quotes what it took for a port, which may be half a password
        raise refusal(f"has a bad host or port{'. ' + escape if '@' in text else ''}") from None
    if ":" in parts.netloc and "@" in parts.path + parts.query + parts.fragment:
        raise refusal(f"has an @ after its host: write that as %40. {escape}")
    if not host or port == 0 or not re.fullmatch(r"[\w.:%-]+", host):
        raise refusal("has a bad host or port")
    user = None if parts.username is None else unquote(parts.username)
    password = None if parts.password is None else unquote(parts.password)
    if user is not None and password is None:
        password = os.environ.get(password_variable)
    target = quote(parts.path + (parts.query and f"?{parts.query}"), safe="%/?:@!$&'()*+,;=[]")
    return Url(parts.scheme, host, port, target, user, password)


def camera_url(text: str) -> Url:
    return parse_url(text, CAMERA_SCHEMES, CAMERA_PASSWORD_VARIABLE)
