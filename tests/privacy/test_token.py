"""Beyond loopback the app needs its token. It listens there only inside a network of the test's own."""

import json
import os
import re
import subprocess
import sys

from installing import ROOT


def knock(isolated, home, *command, **variables):
    variables |= {"STREAMLIT_SERVER_HEADLESS": "true", "HOME": str(home)}
    script = ROOT / "tests/privacy/knock_at_app.py"
    command = [*isolated, sys.executable, script, *command]
    return json.loads(subprocess.check_output(command, cwd=ROOT, env=os.environ | variables))


def test_only_the_printed_link_and_its_cookie_let_anyone_in(isolated, tmp_path):
    runs = [
        knock(isolated, tmp_path, "gesture", "app", STREAMLIT_SERVER_ADDRESS="0.0.0.0", GESTURE_TOKEN=""),
        knock(isolated, tmp_path, "streamlit", "run", "app.py", "--server.address=0.0.0.0"),
    ]
    for run in runs:
        assert re.fullmatch(r"http://localhost:8501/\?token=[\w-]{32}", run["link"])
        passed = {visitor: len(routes) for visitor, routes in run["visitors"].items()}
        assert passed == {"stranger": 0, "empty token": 0, "wrong token": 0, "link": 7, "cookie": 7}
        assert run["stranger"] == [403, None]
        assert "HttpOnly" in run["cookie"] and "SameSite=lax" in run["cookie"]
    assert runs[0]["link"] != runs[1]["link"]
