"""The training loop of both networks, on a GPU if there is one. A run that was cut off goes on."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader, Dataset
from tqdm import tqdm

from rebuild.depth.muon import Muon

BATCH = 64
_MUON_RATE = 0.01
_ADAM_RATE = 0.004
_DECAY = 0.02
_WARM_UP = 100  # steps
_COOLING = 0.7  # share of the steps over which the rate falls to 0
_STEPS_A_CHECKPOINT = 500

Draw = Callable[[np.random.Generator], tuple[np.ndarray, ...]]  # channels, then targets
Losses = Callable[..., dict[str, Tensor]]  # of the network's outputs and the targets


@dataclass
class _Batches(Dataset):
    draw: Draw
    seed: list[int]

    def __getitem__(self, step: int) -> list[np.ndarray]:
        rng = np.random.default_rng([*self.seed, step])
        return [np.stack(part) for part in zip(*(self.draw(rng) for _ in range(BATCH)), strict=True)]


def train(
    network: nn.Module, draw: Draw, losses: Losses, until: int, steps: int, seed: list[int], checkpoint: Path
) -> None:
    """From the checkpoint's step to step `until`, of `steps` in all."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network.to(device, memory_format=torch.channels_last).train()
    hidden = [p for p in network.parameters() if p.ndim > 1 and min(p.shape[:2]) >= 16]
    rest = [p for p in network.parameters() if not any(p is kernel for kernel in hidden)]
    halved = _has_bfloat16(device)
    optimisers = [
        Muon(hidden, _MUON_RATE, _DECAY, torch.bfloat16 if halved else torch.float32),
        torch.optim.AdamW(rest, _ADAM_RATE, (0.9, 0.99), weight_decay=0, fused=True),
    ]
    parts, first = [network, *optimisers], 0
    if checkpoint.exists():
        first, *states = torch.load(checkpoint, map_location=device)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)

    means: dict[str, float] = {}
    progress = tqdm(_batches(draw, seed, range(first, until), device), checkpoint.stem, steps, initial=first)
    for step, (channels, *targets) in enumerate(progress, first + 1):
        with torch.autocast(device.type, torch.bfloat16, enabled=halved):
            outputs = network(channels.contiguous(memory_format=torch.channels_last))
        terms = losses(outputs, *targets)
        network.zero_grad()
        torch.stack(list(terms.values())).sum().backward()
        share = min(step / _WARM_UP, 1, (steps + 1 - step) / (_COOLING * steps))
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = share * optimiser.defaults["lr"]
            optimiser.step()
        means = {name: 0.99 * means.get(name, t.item()) + 0.01 * t.item() for name, t in terms.items()}
        progress.set_postfix(means, refresh=False)
        if step % _STEPS_A_CHECKPOINT == 0 or step == until:
            torch.save([step, *(part.state_dict() for part in parts)], checkpoint.with_suffix(".new"))
            checkpoint.with_suffix(".new").replace(checkpoint)
    network.cpu().eval()


def _has_bfloat16(device: torch.device) -> bool:
    """Emulated, it is slower than single precision."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def _batches(draw: Draw, seed: list[int], steps: range, device: torch.device) -> Iterator[list[Tensor]]:
    workers = (os.cpu_count() or 1) - 1 if device.type == "cuda" else 0
    for batch in DataLoader(_Batches(draw, seed), batch_size=None, sampler=steps, num_workers=workers):
        yield [part.to(device) for part in batch]
