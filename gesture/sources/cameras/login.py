"""Answers a camera's demand for a login, which is the same in HTTP and RTSP (RFC 7616 and 7617)."""

import base64
import hashlib
import re
import secrets
from collections.abc import Iterable

from gesture.errors import UnusableCamera
from gesture.urls import CAMERA_PASSWORD_VARIABLE, Url

_HASHES = {"MD5": "md5", "SHA256": "sha256", "SHA512256": "sha512_256"}
_NEXT_CHALLENGE = re.compile(r",\s*(?=(?:basic|digest)\s+\w+=)", re.IGNORECASE)
_FIELD = re.compile(r'(\w+)\s*=\s*(?:"((?:\\.|[^"\\])*)"|([^\s,]*))')


def refused(url: Url) -> UnusableCamera:
    return UnusableCamera(
        f"The camera at {url} refuses the login. Give it as {url.scheme}://USER@{url.address}/..., "
        f"with the password in {CAMERA_PASSWORD_VARIABLE}."
    )


class Login:
    """Headers are Latin-1 text here, a character to a byte, as `http.client` has them."""

    def __init__(self, url: Url) -> None:
        self._url = url
        self._user, self._password = _as_header(url.user or ""), _as_header(url.password or "")
        self._basic = False
        self._digest: dict[str, str] | None = None
        self._count = 0

    def challenged(self, headers: Iterable[str]) -> None:
        """Takes a refusal's WWW-Authenticate headers. Basic shows the password, so a digest goes first."""
        offers = [_parsed(offer) for header in headers for offer in _NEXT_CHALLENGE.split(header)]
        if not offers or self._url.user is None:
            raise refused(self._url)
        digests = (fields for scheme, fields in offers if scheme == "digest" and _hash_name(fields))
        self._digest, self._count = next(digests, None), 0
        self._basic = any(scheme == "basic" for scheme, _ in offers)
        if self._digest is None and not self._basic:
            raise UnusableCamera(
                f"The camera at {self._url} asks for a kind of login that isn't supported. "
                "Set it to Basic, or to Digest with MD5 or SHA-256."
            )

    def answer(self, method: str, uri: str) -> str | None:
        """The Authorization header of a request. There is none until the camera has asked."""
        if self._digest is not None:
            return self._digest_answer(self._digest, method, uri)
        if self._basic:
            return "Basic " + base64.b64encode(f"{self._user}:{self._password}".encode("latin1")).decode()
        return None

    def _digest_answer(self, asked: dict[str, str], method: str, uri: str) -> str:
        def hashed(*parts: str) -> str:
            return hashlib.new(_hash_name(asked), ":".join(parts).encode("latin1")).hexdigest()

        self._count += 1
        realm, nonce, algorithm = (asked.get(name, "") for name in ("realm", "nonce", "algorithm"))
        count, own_nonce = f"{self._count:08x}", secrets.token_hex(8)
        secret = hashed(self._user, realm, self._password)
        if algorithm.upper().endswith("-SESS"):
            secret = hashed(secret, nonce, own_nonce)
        quoted = {"username": self._user, "realm": realm, "nonce": nonce, "uri": uri}
        bare = {"algorithm": algorithm} if algorithm else {}
        if asked.get("qop"):
            quoted["response"] = hashed(secret, nonce, count, own_nonce, "auth", hashed(method, uri))
            quoted["cnonce"] = own_nonce
            bare |= {"qop": "auth", "nc": count}
        else:
            quoted["response"] = hashed(secret, nonce, hashed(method, uri))
        if "opaque" in asked:
            quoted["opaque"] = asked["opaque"]
        fields = {name: _quoted(value) for name, value in quoted.items()} | bare
        return "Digest " + ", ".join(f"{name}={value}" for name, value in fields.items())


def _as_header(text: str) -> str:
    return text.encode(errors="surrogateescape").decode("latin1")


def _parsed(challenge: str) -> tuple[str, dict[str, str]]:
    scheme, _, rest = challenge.strip().partition(" ")
    fields = {
        name.lower(): re.sub(r"\\(.)", r"\1", one) or other for name, one, other in _FIELD.findall(rest)
    }
    return scheme.lower(), fields


def _quoted(value: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", re.sub(r"[\r\n]", "", value)) + '"'


def _hash_name(digest: dict[str, str]) -> str:
    """Empty if the challenge can't be answered."""
    if "auth" not in re.findall(r"[\w-]+", digest.get("qop") or "auth"):
        return ""
    return _HASHES.get((digest.get("algorithm") or "MD5").upper().removesuffix("-SESS").replace("-", ""), "")
