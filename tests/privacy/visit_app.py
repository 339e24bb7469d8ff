"""Starts the app on port 8501 of the test's own network, and opens a page as through a proxy."""

import os
import subprocess
import sys

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

environment = os.environ | {
    "STREAMLIT_SERVER_HEADLESS": "true",
    "STREAMLIT_SERVER_ALLOWED_HOSTS": "app.test 127.0.0.1",
}
command = [sys.executable, "-m", "gesture", "app", "--workspace", "workspace"]
with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as app:
    try:
        next(line for line in app.stderr if line.startswith("The app is at"))
        # A proxy rewrites the host, so it differs from the origin.
        with connect(
            "ws://127.0.0.1:8501/_stcore/stream", origin="https://app.test", max_size=None
        ) as socket:
            socket.send(BackMsg(rerun_script={"page_name": "stages"}).SerializeToString())
            while not ForwardMsg.FromString(socket.recv(300)).HasField("script_finished"):
                pass
        print("the page was drawn")
    finally:
        app.terminate()
