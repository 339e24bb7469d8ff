"""A RealSense camera made of the real library's software device."""

import ctypes
import time

import numpy as np
import pyrealsense2 as rs


class SoftwareCamera:
    def __init__(self, shape, unit=0.001, colour=False):
        self.device = rs.software_device()
        # It has a context of its own, whose end would write to the ~/.rum of whoever runs the tests.
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(self.device))
        self.sensor = self.device.add_sensor("RGB Camera" if colour else "Stereo Module")
        self.unit, self.sent, self._buffers = unit, 0, []
        stream = rs.video_stream()
        stream.type, stream.fmt = (
            (rs.stream.color, rs.format.rgb8) if colour else (rs.stream.depth, rs.format.z16)
        )
        stream.height, stream.width = shape
        stream.index, stream.uid, stream.fps, stream.bpp = 0, 0, 30, 3 if colour else 2
        intrinsics = rs.intrinsics()
        intrinsics.height, intrinsics.width = shape
        intrinsics.fx = intrinsics.fy = shape[1]
        stream.intrinsics = intrinsics
        self.profile = self.sensor.add_video_stream(stream).as_video_stream_profile()
        if not colour:
            self.sensor.add_read_only_option(rs.option.depth_units, unit)

    def send(self, pixels):
        frame = rs.software_video_frame()
        self._buffers.append(np.ascontiguousarray(pixels))
        frame.pixels = self._buffers[-1]
        frame.stride, frame.bpp = self._buffers[-1].strides[:2]
        frame.timestamp, frame.domain = 5000 + self.sent * 1000 / 30, rs.timestamp_domain.hardware_clock
        frame.frame_number, frame.profile, frame.depth_units = self.sent, self.profile, self.unit
        self.sensor.on_video_frame(frame)
        self.sent += 1

    def record(self, path, frames):
        recorder = rs.recorder(str(path), self.device)
        self.sensor.open(self.profile)
        self.sensor.start(lambda frame: None)
        for pixels in frames:
            self.send(pixels)
            time.sleep(0.005)
        time.sleep(0.5)  # the recorder writes on a thread of its own
        self.sensor.stop()
        self.sensor.close()
        del recorder
