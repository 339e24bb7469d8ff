"""The two networks. Their sizes are set by the time that one processor core has for a frame."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from gesture.hands.depth.channels import CUTTER_CHANNELS, DETECTOR_CHANNELS
from gesture.render.poses import FORMS

DETECTOR_OUTPUTS = 7  # heat, then a `Palm.correction` from the cell, then how open the hand is
_PARTS = 8
_VERDICTS = 9  # three logits for what the crop holds, a `Palm.correction`, and a logit for too close
_LESSONS = 6 + len(FORMS)  # the fingers' states, and the form


def _convolution(inputs: int, outputs: int, stride: int = 1, size: int = 3) -> nn.Sequential:
    layer = nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs))


def _block(inputs: int, outputs: int, stride: int = 1, size: int = 3) -> nn.Sequential:
    return _convolution(inputs, outputs, stride, size).append(nn.ReLU(inplace=True))


class _Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.convolution = _convolution(width, width)

    def forward(self, features: Tensor) -> Tensor:
        return functional.relu(features + self.convolution(features))


class Detector(nn.Sequential):
    """A heat map of palms at an eighth of the size, as in CenterNet (Zhou et al., 2019)."""

    def __init__(self) -> None:
        head = nn.Conv2d(48, DETECTOR_OUTPUTS, 1)
        nn.init.constant_(head.bias[:1], -4)
        super().__init__(
            _block(DETECTOR_CHANNELS, 16, 2, 4),
            _block(16, 32, 2),
            _block(32, 48, 2),
            *(_Residual(48) for _ in range(4)),
            head,
        )


class Cutter(nn.Module):
    """A U-Net (Ronneberger et al., 2015) that draws the hand, and judges and places it from its bottom.

    Its parts are maps of the free thumb, of each finger if it is straight, of crossed fingers, of the tucked
    thumb, and of bent fingers. The last three and the lessons only make it attend to small differences while
    it learns. Once trained, it gives just the maps that the patch shows.
    """

    def __init__(self) -> None:
        super().__init__()
        self.down = nn.ModuleList(
            [
                _block(CUTTER_CHANNELS, 32, 2, 4),
                nn.Sequential(_block(32, 48, 2), _Residual(48)),
                nn.Sequential(_block(48, 80, 2), _Residual(80), _Residual(80)),
                nn.Sequential(_block(80, 112, 2), _Residual(112), _Residual(112)),
            ]
        )
        self.narrow = nn.ModuleList([nn.Conv2d(112, 80, 1), nn.Conv2d(80, 48, 1), nn.Conv2d(48, 32, 1)])
        self.up = nn.ModuleList([_Residual(80), _Residual(48), _block(32, 16)])
        self.draw = nn.Sequential(nn.Conv2d(16, 4 * 2, 3, padding=1), nn.PixelShuffle(2))
        self.parts = nn.Sequential(nn.Conv2d(48, 4 * _PARTS, 1), nn.PixelShuffle(2))
        nn.init.constant_(self.parts[0].bias, -3)
        self.judge = nn.Sequential(_block(112, 32, size=1), nn.Flatten(), nn.Linear(32 * 16, 128), nn.ReLU())
        self.verdict, self.lessons = nn.Linear(128, _VERDICTS), nn.Linear(128, _LESSONS)

    def forward(self, features: Tensor) -> tuple[Tensor, ...]:
        down, up = [], []
        for stage in self.down:
            features = stage(features)
            down.append(features)
        judged = self.judge(down.pop())
        for narrow, stage in zip(self.narrow, self.up, strict=True):
            features = stage(torch.add(down.pop(), functional.interpolate(narrow(features), scale_factor=2)))
            up.append(features)
        drawing, parts, verdict = self.draw(features), self.parts(up[1]), self.verdict(judged)
        if self.training:
            return drawing, parts, verdict, self.lessons(judged)
        hatched = torch.cat([parts[:, 1:4].amax(dim=1, keepdim=True), parts[:, :1], parts[:, 4:5]], dim=1)
        hatched = functional.interpolate(hatched, scale_factor=2, mode="bilinear")
        return torch.cat([drawing, hatched], dim=1), verdict
