"""Starts the app on every address of the test's own network, and prints what each kind of visitor gets."""

import json
import re
import subprocess
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit

from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

REQUESTS = ["GET /", "GET /teach", "GET /media/a.csv", "PUT /_stcore/upload_file/a/b", "GET /_stcore/metrics"]
SOCKETS = ["/_stcore/stream", "/api/frames"]


def ask(request, query="", cookie=""):
    method, path = request.split()
    connection = HTTPConnection("127.0.0.1", 8501)
    connection.request(method, f"{path}?{query}", headers={"Cookie": cookie})
    return connection.getresponse()


def opens(path, query, cookie):
    try:
        with connect(f"ws://127.0.0.1:8501{path}?{query}", additional_headers={"Cookie": cookie}, proxy=None):
            return True
    except InvalidStatus:
        return False


def let_in(query="", cookie=""):
    """Whatever Streamlit then makes of a request, it has passed if the answer doesn't ask for the token."""
    passed = [each for each in REQUESTS if b"needs its token" not in ask(each, query, cookie).read()]
    return passed + [path for path in SOCKETS if opens(path, query, cookie)]


with subprocess.Popen([sys.executable, "-m", *sys.argv[1:]], stderr=subprocess.PIPE, text=True) as app:
    try:
        link = next(found[1] for line in app.stderr if (found := re.match(r"The app is at (\S+)", line)))
        query = urlsplit(link).query
        cookie = ask("GET /", query).getheader("Set-Cookie", "")
        pair = cookie.partition(";")[0]
        refused = ask("GET /")
        visitors = {
            "stranger": let_in(),
            "empty token": let_in("token=", pair.partition("=")[0] + "="),
            "wrong token": let_in(query[:-1] + "%C3%A9", pair[:-1] + "x"),
            "link": let_in(query),
            "cookie": let_in(cookie=pair),
        }
        stranger = [refused.status, refused.getheader("Set-Cookie")]
        print(json.dumps({"link": link, "cookie": cookie, "stranger": stranger, "visitors": visitors}))
    finally:
        app.terminate()
