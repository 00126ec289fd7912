"""Fits a `Scorer` to put the right rows of each group first, with scores that read as probabilities."""

from dataclasses import dataclass

import numpy as np
import torch

from realm_cli.learned.scorer import Scorer, as_matrix
from realm_cli.retrieval.hops.features import Features

_HIDDEN_UNITS = 24
_STEPS = 200
_WEIGHT_DECAY = 1e-2
_CALIBRATION_WEIGHT = 4.0


@dataclass(frozen=True)
class Group:
    """One question's rows."""

    rows: list[Features]
    labels: list[bool]
    weight: float


def fit_scorer(groups: list[Group], features: list[str]) -> Scorer:
    groups = [group for group in groups if group.rows]
    inputs = as_matrix([row for group in groups for row in group.rows], features)
    mean, spread = inputs.mean(axis=0), inputs.std(axis=0) + 1e-2
    standard = torch.tensor((inputs - mean) / spread, dtype=torch.float32)
    labels = torch.tensor([float(label) for group in groups for label in group.labels])
    owner = torch.tensor([at for at, group in enumerate(groups) for _ in group.rows])
    weights = torch.tensor([group.weight for group in groups])[owner]

    torch.manual_seed(0)
    hidden, output = torch.nn.Linear(len(features), _HIDDEN_UNITS), torch.nn.Linear(_HIDDEN_UNITS, 1)
    optimizer = torch.optim.Adam(
        [*hidden.parameters(), *output.parameters()], lr=0.02, weight_decay=_WEIGHT_DECAY
    )
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, _STEPS)
    for _ in range(_STEPS):
        logits = output(hidden(standard).relu()).squeeze(1)
        # Each right row competes with its group's wrong ones, and not with the other right ones.
        rivals = torch.zeros(len(groups)).index_add(0, owner, logits.clamp(max=30).exp() * (1 - labels))
        ranking = torch.nn.functional.softplus((rivals[owner] + 1e-9).log() - logits) * labels * weights
        calibration = torch.nn.functional.binary_cross_entropy_with_logits(logits, labels, weights)
        optimizer.zero_grad()
        (ranking.sum() / (labels * weights).sum() + _CALIBRATION_WEIGHT * calibration).backward()
        optimizer.step()
        schedule.step()

    # The standardization is folded into the first layer.
    first = hidden.weight.detach().numpy().T / spread[:, None]
    biases = hidden.bias.detach().numpy() - mean @ first
    last = np.append(output.weight.detach().numpy(), output.bias.item())
    return Scorer(features, np.vstack([first, biases]), last)
