"""Muon (Jordan et al., 2024), which steps along the nearest orthogonal matrix to the momentum.

PyTorch's own takes no kernels, and always works in bfloat16, which most processors only emulate.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

_MOMENTUM = 0.95
_NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)
_ITERATIONS = 5


class Muon(torch.optim.Optimizer):
    def __init__(self, kernels: Iterable[Tensor], rate: float, decay: float, dtype: torch.dtype) -> None:
        super().__init__(kernels, {"lr": rate, "decay": decay})
        self._dtype = dtype

    @torch.no_grad()
    def step(self) -> None:
        (group,) = self.param_groups
        for kernel in group["params"]:
            gradient = kernel.grad.flatten(1)
            momentum = self.state[kernel].setdefault("momentum", torch.zeros_like(gradient))
            momentum.lerp_(gradient, 1 - _MOMENTUM)
            update = _orthogonalised(gradient.lerp(momentum, _MOMENTUM).to(self._dtype))
            kernel.mul_(1 - group["lr"] * group["decay"])
            kernel.sub_(update.view(kernel.shape), alpha=group["lr"])


def _orthogonalised(matrix: Tensor) -> Tensor:
    a, b, c = _NEWTON_SCHULZ
    matrix = matrix / matrix.norm().clamp(min=1e-7)
    for _ in range(_ITERATIONS):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=b, alpha=c), matrix, beta=a)
    return matrix
