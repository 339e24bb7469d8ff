"""Serves the H.264 that arrives on a UDP port over RTSP. It runs under the system's Python, which has `gi`.

Arguments: PORT UDP_PORT [USER PASSWORD]
"""

import sys

import gi

gi.require_version("Gst", "1.0")
gi.require_version("GstRtspServer", "1.0")
from gi.repository import GLib, Gst, GstRtsp, GstRtspServer  # noqa: E402

port, udp_port, *login = sys.argv[1:]
Gst.init(None)
server = GstRtspServer.RTSPServer(address="127.0.0.1", service=port)
factory = GstRtspServer.RTSPMediaFactory()
factory.set_launch(
    f"( udpsrc address=127.0.0.1 port={udp_port} buffer-size=4000000"
    ' caps="application/x-rtp,media=video,clock-rate=90000,encoding-name=H264"'
    " ! rtph264depay ! video/x-h264,stream-format=avc ! rtph264pay name=pay0 pt=96 )"
)
factory.set_shared(True)
if login:
    auth, token = GstRtspServer.RTSPAuth(), GstRtspServer.RTSPToken()
    token.set_string("media.factory.role", "viewer")
    auth.set_supported_methods(GstRtsp.RTSPAuthMethod.DIGEST)
    auth.add_digest(*login, token)
    server.set_auth(auth)
    role = "viewer, media.factory.access=(boolean)true, media.factory.construct=(boolean)true"
    factory.add_role_from_structure(Gst.Structure.new_from_string(role))
server.get_mount_points().add_factory("/stream", factory)
server.attach(None)
GLib.MainLoop().run()
