"""What each network is scored on. The terms are weighted already, and training sums them."""

import torch
from torch import Tensor
from torch.nn import functional

from gesture.hands.depth.cutter import HAND, NO_HAND


def detector_losses(
    maps: Tensor, heat: Tensor, weights: Tensor, corrections: Tensor, placed: Tensor
) -> dict[str, Tensor]:
    maps = maps.float()
    entropy = functional.binary_cross_entropy_with_logits(maps[:, 0], heat, weights, reduction="none")
    errors = functional.smooth_l1_loss(maps[:, 1:], corrections, reduction="none", beta=0.2)
    return {"heat": entropy.sum() / len(maps), "place": (errors.sum(dim=1) * placed).sum() / len(maps)}


def cutter_losses(
    outputs: tuple[Tensor, Tensor], drawing: Tensor, kind: Tensor, correction: Tensor, extension: Tensor
) -> dict[str, Tensor]:
    drawn, verdict = outputs[0].movedim(1, -1).float(), outputs[1].float()
    is_hand = (kind == HAND).float() / len(kind)
    wanted = drawing.float() / 255
    silhouette, is_relief = wanted[..., :1], torch.arange(4, device=drawing.device) == 1
    # The relief is stored faded by the silhouette, and counts only inside it.
    weights = torch.where(is_relief, silhouette, 1)
    wanted = wanted / weights.clamp(min=1 / 255)
    entropy = functional.binary_cross_entropy_with_logits(
        drawn, wanted.clamp(max=1), weights, reduction="none"
    )
    by_channel = is_hand @ entropy.mean(dim=(1, 2))
    misplaced = functional.smooth_l1_loss(verdict[:, 3:8], correction, reduction="none", beta=0.1).sum(dim=1)
    misjudged = functional.smooth_l1_loss(verdict[:, 8:], extension, reduction="none", beta=0.3).mean(dim=1)
    return {
        "silhouette": 12 * by_channel[0],
        "relief": 30 * by_channel[1],
        "ridges": 12 * by_channel[2] + 20 * by_channel[3],
        "presence": 0.7 * functional.cross_entropy(verdict[:, :3], kind),
        "place": 0.5 * (misplaced * (kind != NO_HAND)).mean(),
        "extension": 0.7 * is_hand @ misjudged,
    }
