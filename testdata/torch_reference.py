"""Writes torch.json.gz, the numbers that torch_test.go compares with.

    python torch_reference.py

Inputs are whole multiples of 1/1024 from a small generator that the Go test
repeats, so that only the results need storing.
"""

import gzip
import itertools
import json
from collections.abc import Callable, Iterator

import torch
from torch import Tensor
from torch.nn import functional

# Inputs, units and batch size, none a multiple of a vector's width.
SHAPES = [(3, 3, 37), (5, 13, 7), (1, 37, 11)]
STEPS = 5

ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "sigmoid": torch.sigmoid,
    "hardsigmoid": lambda r: (r / 6 + 0.5).clamp(0, 1),
    "relu": torch.relu,
    "identity": lambda r: r,
}
CRITERIA: dict[str, Callable[[Tensor, Tensor], Tensor]] = {
    "mae": lambda p, y: functional.l1_loss(p, y, reduction="none"),
    "mse": lambda p, y: functional.mse_loss(p, y, reduction="none"),
    "huber": lambda p, y: functional.huber_loss(p, y, reduction="none", delta=0.7),
    "quantile": lambda p, y: torch.maximum(0.8 * (y - p), -0.2 * (y - p)),
}
OPTIMIZERS: dict[str, Callable[[list[Tensor]], torch.optim.Optimizer]] = {
    "sgd": lambda p: torch.optim.SGD(p, lr=0.01),
    "momentum": lambda p: torch.optim.SGD(p, lr=0.005, momentum=0.8),
    "adam": lambda p: torch.optim.Adam(p, lr=0.02),
    "adamw": lambda p: torch.optim.AdamW(p, lr=0.02, betas=(0.8, 0.95), eps=1e-3, weight_decay=0.1),
}


def numbers() -> Iterator[float]:
    """Yield values between -2 and 2, none of them 0."""
    state = 1
    while True:
        state = state * 48271 % (2**31 - 1)
        yield (state % 2048 * 2 - 2047) / 1024


def run(shape: tuple[int, int, int], activation: str, criterion: str) -> dict[str, object]:
    d, h, batch = shape
    source = numbers()

    def draw(n: int) -> Tensor:
        return torch.tensor(list(itertools.islice(source, n)), dtype=torch.float64)

    n = STEPS * batch
    start, x, y, weights = draw((d + 2) * h + 1), draw(n * d).reshape(n, d), draw(n), draw(n).abs()
    start[(d + 1) * h :] /= 8

    def predict(theta: Tensor, rows: slice) -> Tensor:
        w, b, c, bias = theta.split([d * h, h, h, 1])
        return ACTIVATIONS[activation](x[rows] @ w.reshape(d, h) + b) @ c + bias

    def loss(theta: Tensor, rows: slice, weighted: bool) -> Tensor:
        costs = CRITERIA[criterion](predict(theta, rows), y[rows])
        if not weighted:
            return costs.mean()
        w, _, c, _ = theta.split([d * h, h, h, 1])
        penalty = 0.03 / 2 * (w.square().sum() + c.square().sum())
        return (costs * weights[rows]).mean() / weights.mean() + penalty

    def evaluate(weighted: bool) -> list[float]:
        theta = start.clone().requires_grad_()
        value = loss(theta, slice(None), weighted)
        value.backward()
        return [value.item(), *theta.grad.tolist()]

    def descend(name: str) -> list[float]:
        """Return each batch's loss, then the last θ. Momentum and AdamW have weights and a schedule."""
        theta, path = start.clone().requires_grad_(), []
        optimizer, extras = OPTIMIZERS[name]([theta]), name in ("momentum", "adamw")
        schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda t: 1 - t / 8 * extras)
        for t in range(STEPS):
            optimizer.zero_grad()
            value = loss(theta, slice(t * batch, (t + 1) * batch), extras)
            value.backward()
            optimizer.step()
            schedule.step()
            path.append(value.item())
        return path + theta.tolist()

    return {
        "inputs": d, "hidden": h, "batch": batch, "activation": activation, "criterion": criterion,
        "predictions": predict(start, slice(batch)).tolist(),
        "plain": evaluate(False), "weighted": evaluate(True),
        "paths": {name: descend(name) for name in OPTIMIZERS},
    }  # fmt: skip


cases = [run(*case) for case in itertools.product(SHAPES, ACTIVATIONS, CRITERIA)]
with gzip.GzipFile("torch.json.gz", "wb", mtime=0) as f:
    f.write(json.dumps({"torch": torch.__version__, "cases": cases}).encode())
