import signal
import socket
from urllib.request import ProxyHandler, build_opener

import pytest
from browser.harness import running_app, wait_for_line

from gesture.bundled import bundled
from gesture.cli import main

# Streamlit as it is on a desktop that has never run it, with a browser that notes what it was asked for.
ON_A_DESKTOP = """
import webbrowser
import streamlit as st
from streamlit.web.cli import main

def note(url):
    options = map(st.get_option, ["server.address", "browser.gatherUsageStats"])
    print("opened", url, *options, flush=True)

webbrowser.open = note
main()
"""


def fetch(url):
    return build_opener(ProxyHandler({})).open(url).read()


def refused(capsys, *arguments):
    with pytest.raises(SystemExit) as stopped:
        main(["app", *map(str, arguments)])
    assert stopped.value.code == 2
    (line,) = capsys.readouterr().err.splitlines()
    return line


def test_a_busy_port_is_named(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        line = refused(capsys, "--port", port)
    assert f"port {port} can't be used (address already in use)" in line
    assert "another --port" in line


def test_a_bad_model_or_workspace_is_reported_before_the_app_starts(capsys, tmp_path):
    file = tmp_path / "notes.npz"
    file.write_text("no model")
    assert "notes.npz" in refused(capsys, "--model", file)
    assert "must be a folder" in refused(capsys, "--workspace", file)


def test_streamlit_run_is_local_silent_and_asks_nothing(tmp_path):
    (tmp_path / "desktop.py").write_text(ON_A_DESKTOP)
    command = ["desktop", "run", str(bundled("app.py")), "--server.port=0"]
    env = {"HOME": str(tmp_path), "STREAMLIT_SERVER_HEADLESS": "false"}
    with running_app(tmp_path / "workspace", command=command, env=env, cwd=tmp_path) as app:
        assert fetch(f"{app.url}/_stcore/health") == b"ok"
        wait_for_line(app.process, app.log, "opened .*\n")
        app.process.send_signal(signal.SIGINT)
        app.process.wait(60)
    assert app.log.read_text().split("\n")[:2] == [
        f"The app is at http://127.0.0.1:{app.port} (Ctrl-C stops it)",
        f"opened {app.url} 127.0.0.1 False",
    ]
    assert "Traceback" not in app.log.read_text()


def test_ctrl_c_stops_it_quietly(tmp_path):
    with running_app(tmp_path / "workspace") as app:
        assert b"<html" in fetch(app.url)
        app.process.send_signal(signal.SIGINT)
        assert app.process.wait(60) == 0
    assert app.log.read_text().strip() == f"The app is at {app.url} (Ctrl-C stops it)"
