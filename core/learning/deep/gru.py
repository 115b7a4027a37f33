"""`nn.GRU`'s output, quicker on a CPU. There, torch records some twenty small operations for each step in time."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn


class _Recurrence(torch.autograd.Function):
    """One layer, on arrays of (time, feature, batch). The last column of `weights` is the bias."""

    @staticmethod
    def forward(ctx: Any, driven: Tensor, weights: Tensor) -> Tensor:
        x, w = driven.detach().numpy(), weights.detach().numpy()
        size = len(w) // 3
        states, gates = np.ones((len(x) + 1, size + 1, x.shape[2]), x.dtype), np.empty(x.shape, x.dtype)
        states[0, :size], fresh = 0, np.empty((len(x), size, x.shape[2]), x.dtype)
        for t, (gate, new) in enumerate(zip(gates, fresh, strict=True)):
            np.matmul(w, states[t], out=gate)
            both, state = gate[: 2 * size], states[t + 1, :size]
            both += x[t, : 2 * size]
            both *= 0.5
            np.tanh(both, out=both)  # the sigmoid, by way of tanh
            both *= 0.5
            both += 0.5
            np.multiply(gate[:size], gate[2 * size :], out=new)
            new += x[t, 2 * size :]
            np.tanh(new, out=new)
            np.subtract(states[t, :size], new, out=state)
            state *= gate[size : 2 * size]
            state += new
        ctx.kept = w, states, gates, fresh
        return torch.from_numpy(states[1:, :size])

    @staticmethod
    def backward(ctx: Any, *given: Tensor) -> tuple[Tensor, Tensor]:
        (w, states, gates, fresh), outer = ctx.kept, given[0].numpy()
        size = len(w) // 3
        back, carried = np.ascontiguousarray(w[:, :size].T), np.zeros_like(fresh[0])
        driven, own = np.empty_like(gates), np.zeros_like(w)
        for t in reversed(range(len(gates))):
            (reset, update, held), slopes = gates[t].reshape(3, size, -1), driven[t].reshape(3, size, -1)
            carried += outer[t]
            kept = carried * update
            carried -= kept
            new = carried * (1 - fresh[t] * fresh[t])
            np.multiply(carried, states[t + 1, :size] - fresh[t], out=slopes[1])
            np.multiply(new, reset, out=slopes[2])
            np.multiply(new - slopes[2], held * reset, out=slopes[0])
            carried = back @ driven[t]
            carried += kept
            own += driven[t] @ states[t].T
            slopes[2] = new
        return torch.from_numpy(driven), torch.from_numpy(own)


def through(gru: nn.GRU, x: Tensor) -> Tensor:
    """As `gru(x)[0]`, for `x` of (time, batch, feature)."""
    if x.is_cuda:
        return gru(x)[0]
    x = x.transpose(1, 2)
    for inward, across, inward_bias, across_bias in gru.all_weights:
        driven = torch.baddbmm(inward_bias[:, None], inward.expand(len(x), -1, -1), x)
        x = _Recurrence.apply(driven, torch.column_stack([across, across_bias]))
    return x.transpose(1, 2)
