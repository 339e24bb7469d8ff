"""What each network is scored on. The terms are weighted already, and training sums them."""

import torch
from torch import Tensor
from torch.nn import functional

from gesture.hands.depth.cutter import HAND, NO_HAND
from rebuild.depth.crops import NO_FORM


def detector_losses(
    maps: Tensor, heat: Tensor, weights: Tensor, corrections: Tensor, placed: Tensor
) -> dict[str, Tensor]:
    maps = maps.float()
    entropy = functional.binary_cross_entropy_with_logits(maps[:, 0], heat, weights, reduction="none")
    errors = functional.smooth_l1_loss(maps[:, 1:], corrections, reduction="none", beta=0.2)
    return {"heat": entropy.sum() / len(maps), "place": (errors.sum(dim=1) * placed).sum() / len(maps)}


def cutter_losses(
    outputs: tuple[Tensor, ...],
    drawing: Tensor,
    fingers: Tensor,
    states: Tensor,
    correction: Tensor,
    facts: Tensor,
) -> dict[str, Tensor]:
    drawn, parts, verdict, lessons = (output.float() for output in outputs)
    kind, too_close, form = facts.T
    is_hand = (kind == HAND).float() / len(kind)
    silhouette, faded = (drawing.float() / 255).unbind(1)
    # The relief is stored faded by the silhouette, and counts only inside it.
    relief = (faded / silhouette.clamp(min=1 / 255)).clamp(max=1)
    misplaced = functional.smooth_l1_loss(verdict[:, 3:8], correction, reduction="none", beta=0.1).sum(dim=1)
    misnamed = functional.cross_entropy(
        lessons[:, len(states.T) :], form, ignore_index=NO_FORM, reduction="none"
    )
    return {
        "silhouette": 12 * is_hand @ _errors(drawn[:, 0], silhouette).mean(dim=(1, 2)),
        "relief": 30 * is_hand @ (silhouette * _errors(drawn[:, 1], relief)).mean(dim=(1, 2)),
        "parts": 70 * is_hand @ _errors(parts, _true_parts(fingers, states)).mean(dim=(1, 2, 3)),
        "presence": 0.7 * functional.cross_entropy(verdict[:, :3], kind),
        "place": 0.5 * (misplaced * (kind != NO_HAND)).mean(),
        "too close": 0.3 * is_hand @ _errors(verdict[:, 8], too_close),
        "states": 0.6 * is_hand @ _errors(lessons[:, : len(states.T)], states).mean(dim=1),
        "form": 0.12 * is_hand @ misnamed,
    }


def _true_parts(fingers: Tensor, states: Tensor) -> Tensor:
    """The maps that `Cutter` lists, from a bit for each finger and from `finger_states`."""
    masks = torch.stack([fingers >> bit & 1 for bit in range(5)], dim=1).float()
    extended = masks * states[:, :5, None, None]
    bent = masks - extended
    crossed = masks[:, 1:3].amax(dim=1, keepdim=True) * states[:, 5:, None, None]
    return torch.cat([extended, crossed, bent[:, :1], bent[:, 1:].amax(dim=1, keepdim=True)], dim=1)


def _errors(logits: Tensor, wanted: Tensor) -> Tensor:
    """Squared errors, with the gradient of the cross-entropy, whose own value is slow to work out."""
    errors = logits.detach().sigmoid() - wanted
    return errors * (errors + (logits - logits.detach()))
