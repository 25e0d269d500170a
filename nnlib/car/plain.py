"""The car's network and learning step in plain PyTorch. Tests hold the compiled loop to these."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional


class QNetwork(nn.Module):
    """From what the car senses to a Q-value for each action: straight, left, right."""

    def __init__(self, sizes: list[int]) -> None:
        super().__init__()
        for number, (inputs, outputs) in enumerate(pairwise(sizes), start=1):
            self.add_module(f"fc{number}", nn.Linear(inputs, outputs))

    def forward(self, state: Tensor) -> Tensor:
        *hidden_layers, output_layer = self.children()
        for layer in hidden_layers:
            state = torch.relu(layer(state))
        return output_layer(state)


def learning_step(
    online: QNetwork,
    target: QNetwork,
    optimizer: torch.optim.Optimizer,
    memories: tuple[Tensor, Tensor, Tensor, Tensor],
    discount: float,
    double: bool,
) -> Tensor:
    """Nudge the Q-value of each remembered action towards what came of it."""
    states, actions, rewards, next_states = memories
    rows = torch.arange(len(actions))
    with torch.no_grad():
        best_next = (online if double else target)(next_states).argmax(dim=1)
        wanted = rewards + discount * target(next_states)[rows, best_next]

    loss = functional.smooth_l1_loss(online(states)[rows, actions], wanted)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    return loss
