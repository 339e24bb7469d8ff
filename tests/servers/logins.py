"""The server's side of a login, in HTTP or RTSP."""

import base64
import hashlib
import secrets
from urllib.request import parse_http_list, parse_keqv_list


class Guard:
    """`offers` are "Basic", a digest's algorithm, or "NTLM", which admits nobody."""

    def __init__(self, user, password, offers=("SHA-256",), qop="auth"):
        self.user, self.password, self.offers, self.qop = user, password, offers, qop
        self.attempts = []
        self.expire()

    def expire(self):
        self._nonce, self._count = secrets.token_hex(8), 0

    def challenges(self):
        # A client that has already tried may ask again only if it is told that the nonce was stale.
        stale = self.attempts and "nonce" in self.attempts[-1] and self._nonce not in self.attempts[-1]
        more = f', qop="{self.qop}"' * bool(self.qop) + ", stale=true" * bool(stale)
        digest = f'Digest realm="a, b", nonce="{self._nonce}", opaque="x"{more}, algorithm='
        return [f'{one} realm="a"' if one in ("Basic", "NTLM") else digest + one for one in self.offers]

    def admits(self, method, uri, authorization):
        if not authorization:
            return False
        self.attempts.append(authorization)
        scheme, _, rest = authorization.encode("latin1").decode().partition(" ")
        if scheme == "Basic":
            return (
                "Basic" in self.offers and base64.b64decode(rest).decode() == f"{self.user}:{self.password}"
            )
        given = parse_keqv_list(parse_http_list(rest))
        if (algorithm := given.get("algorithm")) not in self.offers or given["nonce"] != self._nonce:
            return False
        name = algorithm.removesuffix("-sess").replace("-", "", 1).replace("-", "_").lower()

        def hashed(text):
            return hashlib.new(name, text.encode()).hexdigest()

        secret, counted = hashed(f"{self.user}:a, b:{self.password}"), ""
        if algorithm.endswith("-sess"):
            secret = hashed(f"{secret}:{self._nonce}:{given['cnonce']}")
        if self.qop:
            if int(given["nc"], 16) <= self._count:
                return False
            self._count, counted = int(given["nc"], 16), f"{given['nc']}:{given['cnonce']}:auth:"
        right = hashed(f"{secret}:{self._nonce}:{counted}{hashed(f'{method}:{uri}')}")
        return [given[one] for one in ("username", "uri", "opaque", "response")] == [
            self.user,
            uri,
            "x",
            right,
        ]
