"""Time sigmoidnet beside tuned JAX, PyTorch and onnxruntime, and print a Markdown table.

Run it from the repository's root, on Linux. docs/performance.md has the method.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import timeit
from collections.abc import Callable, Iterator
from typing import Any

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--threads", type=int, default=1)
parser.add_argument("shapes", nargs="*", metavar="ROWS,INPUTS,UNITS,BATCH", default=[
    "10000,3,3,32", "10000,1,32,64", "10000,8,50,32", "20000,56,100,256", "20000,128,512,512"])
args = parser.parse_args()

# The peers read these as they load. They keep freed memory, and let XLA fuse a small loop.
TUNING = {
    "OMP_NUM_THREADS": str(args.threads), "OPENBLAS_NUM_THREADS": str(args.threads),
    "MALLOC_TRIM_THRESHOLD_": "1073741824", "MALLOC_MMAP_THRESHOLD_": "1073741824",
    "XLA_FLAGS": "--xla_backend_extra_options=xla_cpu_small_while_loop_byte_threshold=524288",
    "JAX_ENABLE_X64": "1", "JAX_PLATFORMS": "cpu",
}
if os.path.exists(sleef := f"{sys.prefix}/lib/libsleef.so"):
    TUNING["LD_PRELOAD"] = sleef  # Or conda-forge's torch.compile emits no vector code.
if not TUNING.items() <= os.environ.items():
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: args.threads])
    free = {k: v for k, v in os.environ.items() if not k.startswith("OPENBLAS")}
    os.execve(sys.executable, [sys.executable, *sys.argv], free | TUNING)

import jax
import numpy as np
import onnx.numpy_helper
import onnx.parser
import onnxruntime
import optax
import torch

jax.config.update("jax_cpu_enable_async_dispatch", False)
WIDE = {"xla_cpu_prefer_vector_width": 512}
XLA_OPTIONS = [WIDE, WIDE | {"xla_cpu_experimental_ynn_fusion_type": ""}]
Passes = Iterator[Callable[[], Any]]  # Ways to pass once over the data.
SECONDS = 0.3  # Each side has this long to show its fastest pass.
rng = np.random.default_rng(1)


def in_jax(theta: Any, x: Any) -> Any:
    w, b, c, bias = theta
    return jax.nn.sigmoid(x @ w + b) @ c + bias


def in_torch(theta: Any, x: Any) -> Any:
    w, b, c, bias = theta
    return torch.addmv(bias, torch.addmm(b, x, w).sigmoid_(), c)


def training(rule: str, theta: list[Any], x: Any, y: Any, batch: int) -> Passes:
    opt = optax.sgd(0.01) if rule == "sgd" else optax.adam(0.001)

    def epoch(state: Any, x: Any, y: Any, order: Any, early: bool) -> Any:
        def pick(rows: Any) -> Any:
            return tuple(v.at[rows].get(wrap_negative_indices=False) for v in (x, y))

        def update(state: Any, item: Any) -> Any:
            xs, ys = item if early else pick(item)
            g = jax.grad(lambda t: abs(ys - in_jax(t, xs)).mean())(state[0])
            steps, averages = opt.update(g, state[1])
            return (optax.apply_updates(state[0], steps), averages), None

        return jax.lax.scan(update, state, pick(order) if early else order)[0]

    given = jax.device_put(((theta, opt.init(theta)), x, y))
    for options, early in [(o, False) for o in XLA_OPTIONS] + [(XLA_OPTIONS[1], True)]:
        f = jax.jit(epoch, static_argnums=4, compiler_options=options)
        yield lambda: jax.block_until_ready(f(*given, rng.permutation(len(y)).astype("i4").reshape(-1, batch), early))

    t, tx, ty = [torch.tensor(v, requires_grad=True) for v in theta], torch.tensor(x), torch.tensor(y)
    stepper = torch.optim.SGD(t, 0.01, fused=True) if rule == "sgd" else torch.optim.Adam(t, fused=True)

    def torch_epoch() -> None:
        for rows in torch.randperm(len(y)).split(batch):
            stepper.zero_grad()
            (ty.index_select(0, rows) - in_torch(t, tx.index_select(0, rows))).abs().mean().backward()
            stepper.step()

    yield torch_epoch

    plain, count = [torch.tensor(v) for v in theta], torch.zeros((), dtype=tx.dtype)
    means, squares = [0 * v for v in plain], [0 * v for v in plain]
    torch.compiler.reset()

    @torch.compile(fullgraph=True, dynamic=False, options={"cpp_wrapper": True, "cpp.threads": args.threads})
    def torch_update(rows: Any) -> None:
        grads = torch.func.grad(lambda t: (ty[rows] - in_torch(t, tx[rows])).abs().mean())(plain)
        count.add_(1)
        for p, g, m, v in zip(plain, grads, means, squares):
            if rule == "adam":
                g = 0.1 * m.lerp_(g, 0.1) / (1 - 0.9**count) / ((v.lerp_(g * g, 0.001) / (1 - 0.999**count)).sqrt() + 1e-8)
            p.sub_(0.01 * g)

    yield lambda: [torch_update(rows) for rows in torch.randperm(len(y)).view(-1, batch)]


def predicting(theta: list[Any], x: Any, single: bool) -> Passes:
    graph = onnx.parser.parse_model("""<ir_version: 8, opset_import: ["": 17]>
        net (double[N, D] x) => (double[1, N] y) { r = Gemm(x, w, b) a = Sigmoid(r) y = Gemm<transB = 1>(c, a, bias) }""")
    for name, v in zip(["w", "b", "c", "bias"], theta):
        graph.graph.initializer.append(onnx.numpy_helper.from_array(v[None] if name == "c" else v, name))
    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = args.threads
    t = [torch.tensor(v) for v in theta]

    in_cache = max(n for n in range(1, 2 + 2**17 // len(theta[1])) if len(x) % n == 0)
    for size in [1] if single else {len(x), in_cache}:
        pieces = x.reshape(-1, size, x.shape[1])
        tensors = list(torch.tensor(pieces))
        yield lambda: [in_torch(t, piece) for piece in tensors]
        if single:
            session, out = onnxruntime.InferenceSession(graph.SerializeToString(), settings), np.empty((1, 1))
            row, bound = pieces[0].copy(), session.io_binding()
            bound.bind_ortvalue_input("x", onnxruntime.OrtValue.ortvalue_from_numpy(row))
            bound.bind_ortvalue_output("y", onnxruntime.OrtValue.ortvalue_from_numpy(out))
            yield lambda: [(np.copyto(row, piece), session.run_with_iobinding(bound), out.item()) for piece in pieces]
            continue
        stack = jax.device_put(pieces)
        for options in XLA_OPTIONS:
            f = jax.jit(lambda s: jax.lax.map(lambda piece: in_jax(theta, piece), s), compiler_options=options)
            yield lambda: f(stack).block_until_ready()


def peers(task: str, shape: str) -> float:
    """Return the least nanoseconds a row that any peer takes."""
    rows, inputs, units, batch = map(int, shape.split(","))
    kind = "f4" if task.endswith("f32") else "f8"
    x = rng.normal(size=(256 if task == "Predict" else rows - rows % batch, inputs)).astype(kind)
    theta = [(rng.normal(size=s) / np.sqrt(s[0])).astype(kind) for s in [(inputs, units), (units,), (units,), (1,)]]
    if task.startswith("Train"):
        passes = training(task.split("/")[1], theta, x, np.sin(x.sum(1)), batch)
    else:
        passes = predicting(theta, x, task == "Predict")
    best = float("inf")
    for run in passes:
        run()  # Compiles.
        repeats = max(5, int(SECONDS / timeit.timeit(run, number=1)))
        best = min(best, *timeit.repeat(run, number=1, repeat=repeats))
    return best / len(x) * 1e9


def ours(task: str, shape: str) -> float:
    pattern = "/".join(f"^{part}$" for part in f"Benchmark{task}".split("/"))
    command = ["go", "test", "-run", "^$", "-bench", pattern, "-benchtime", f"{SECONDS}s", "-cpu", str(args.threads)]
    report = subprocess.run(command, env=os.environ | {"SHAPES": shape}, check=True, stdout=subprocess.PIPE, text=True)
    return float(re.findall(r"([\d.]+) ns/row", report.stdout)[0])


TASKS = ["Train/sgd/f64", "Train/adam/f64", "Train/sgd/f32", "Train/adam/f32", "PredictTo", "Predict"]
print("| Rows, inputs, units, batch |", " | ".join(TASKS), "|\n|---" + "|--:" * len(TASKS) + "|")
ratios: dict[str, list[float]] = {task: [] for task in TASKS}
for shape in args.shapes:
    print("|", shape.replace(",", ", "), end=" |")
    for task in TASKS:
        time = ours(task, shape)
        ratios[task].append(peers(task, shape) / time)
        print(f" {time:.{int(time < 100)}f} ({ratios[task][-1]:.2f}×)", end=" |", flush=True)
    print()
print("| Geometric mean |", " | ".join(f"{statistics.geometric_mean(r):.2f}×" for r in ratios.values()), "|")
