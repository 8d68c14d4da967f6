"""Writes forecaster-predictions.json from the version-1 files, following docs/forecast.md and using no Go."""
import json
import numpy as np
from scipy import stats


def forecast(f, history, x, horizon, level):
    u = [np.arcsinh(y / f["unit"]) if f["log"] else y / f["unit"] for y in history]
    columns, n, net = [u] + ([x] if x else []), len(u), f.get("network")
    floor = -np.inf if f["signed"] or min(history) < 0 else 0
    longest = max(lag for line in ("near", "far") for g in f[line]["filters"] for lag in g["lags"])
    ceiling = max(f["top"], *np.abs(u[-longest:])) + np.log(4) if f["log"] else np.inf
    for t in range(n, n + horizon):
        near = f["reach"] == 0 or t - n < f["reach"]
        line = f["near" if near else "far"]
        v = line["constant"] + sum(w * c[t - lag] for c, g in zip(columns, line["filters"]) for lag, w in zip(g["lags"], g["weights"]))
        if near and net:
            lagged, m = [u[t - lag] for lag in net["lags"]], net["model"]
            row = [*(np.array(lagged + [v]) - net["relative"] * np.mean(lagged)), *(c[t] for c in columns[1:])]
            v += np.clip(m["bias"] + m["c"] @ (1 / (1 + np.exp(-np.dot(m["w"], row) - m["b"]))), -net["limit"], net["limit"])
        u.append(max(v, floor))

    def value(v):
        v = np.maximum(v, floor)
        if f["log"]:
            v = np.sinh(np.minimum(v, ceiling) + np.log1p(np.maximum(v - ceiling, 0)))
        return (v * f["unit"]).tolist()

    psi, g, s, count = [1], f["far"]["filters"][0], f["spreads"], len(f["errors"])
    for h in range(1, horizon):
        psi.append(sum(w * psi[h - lag] for lag, w in zip(g["lags"], g["weights"]) if lag <= h))
    growth = np.maximum.accumulate(np.sqrt(np.cumsum(np.square(psi)) + np.cumsum(psi) ** 2 / f["rows"]))
    s = np.concatenate([s, s[-1] * growth[len(s):] / growth[len(s) - 1]])
    tail = count * (1 - level) / 2
    a = tail / (tail + 2) * (s[0] / s) ** 2
    student = stats.t.ppf((1 + level) / 2, count) * (1 + 2 / count) * np.sqrt(np.pi / 2) * s
    lo, hi = np.quantile(f["errors"], [(1 - level) / 2, (1 + level) / 2], method="weibull")
    below = np.minimum.accumulate(np.minimum(a * lo * s / s[0] - (1 - a) * student, 0))
    above = np.maximum.accumulate(np.maximum(a * hi * s / s[0] + (1 - a) * student, 0))
    path = np.array(u[n:])
    return {"history": history, "x": x, "level": level, "values": value(path), "low": value(path + below), "high": value(path + above)}


cases = {
    "forecaster": ([40, 0, 52, 61, 48, 55], [2, 2, 1.5, 2, 2, 2, 3, 1, 2, 2, 2.5, 2, 2, 2, 1, 2], 10, 0.8),
    "forecaster-linear": ([3, 20, 12.5], None, 6, 0.5),
}
out = {name: forecast(json.load(open(name + ".json")), *case) for name, case in cases.items()}
with open("forecaster-predictions.json", "w") as f:
    f.write("{\n" + ",\n".join(f'  "{k}": {json.dumps(v)}' for k, v in out.items()) + "\n}\n")
