"""An X display whose one window notes key presses."""

import os
import re
import subprocess

from servers.process import program, wait_for

_MODIFIERS = {"shift": 1, "ctrl": 4, "alt": 8, "super": 64}


class Desktop:
    def __init__(self, folder, screen="200x200x8"):
        self._log, self._screen = folder / "xev.log", screen

    def __enter__(self):
        xev, xvfb = program("xev"), program("Xvfb")
        options = ["-displayfd", "1", "-screen", "0", self._screen, "-nolisten", "tcp", "-noreset"]
        self._server = subprocess.Popen([xvfb, *options], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.display = f":{int(self._server.stdout.readline())}"
        with self._log.open("w") as log:  # with no window manager, keys go to the window under the pointer
            self._window = subprocess.Popen(
                [program("stdbuf"), "-oL", xev, "-geometry", self._screen.rpartition("x")[0] + "+0+0"],
                env=os.environ | {"DISPLAY": self.display},
                stdout=log,
            )
        wait_for(lambda: "EnterNotify" in self._log.read_text(), "the window")
        return self

    def __exit__(self, *_):
        for process in (self._window, self._server):
            process.terminate()
            process.communicate()

    def set_layout(self, layout):
        subprocess.run([program("setxkbmap"), "-display", self.display, layout], check=True)

    def keys(self, event="KeyPress"):
        """X's names for the keys, after the modifiers that were down, as in "ctrl+Right"."""
        pattern = rf"{event} event.*?state (\w+), keycode \d+ \(keysym \w+, (\w+)\)"
        return [
            "+".join([name for name, bit in _MODIFIERS.items() if int(state, 16) & bit] + [key])
            for state, key in re.findall(pattern, self._log.read_text(), re.DOTALL)
        ]
