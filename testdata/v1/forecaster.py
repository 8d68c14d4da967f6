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

    def step(t, line, net):
        v = line["constant"] + sum(w * c[t - lag] for c, g in zip(columns, line["filters"]) for lag, w in zip(g["lags"], g["weights"]))
        if net:
            lagged, m = [u[t - lag] for lag in net["lags"]], net["model"]
            row = [*(np.array(lagged + [v]) - net["relative"] * np.mean(lagged)), *(c[t] for c in columns[1:])]
            v += np.clip(m["bias"] + m["c"] @ (1 / (1 + np.exp(-np.dot(m["w"], row) - m["b"]))), -net["limit"], net["limit"])
        return max(v, floor)

    def lasting(scores, bar):
        sums = np.cumsum(np.clip(scores[::-1], -3, 3))
        return next((k for k in range(2, len(sums) + 1) if sums[k - 1] > bar * np.sqrt(k)), 0)

    plain, e = (np.array([u[t] - step(t, f["near"], m) for t in range(max(n - 32, longest), n)]) for m in (None, net))
    shift, wider, usual = 0, 1, f["spreads"][0]
    if len(e) >= 3:
        if lasting((abs(e) - abs(plain)) / usual, 2):
            net, e = None, plain
        wider = max(np.mean(np.minimum(abs(e) / usual, 6)) - 0.5 / np.sqrt(len(e)), 1)
        noise = max(usual, np.sqrt(np.sum(np.diff(e) ** 2) / (2 * len(e))))
        for side in (1, -1):
            if k := lasting(side * e / noise, 5):
                shift += side * max(min(np.sort(side * e[-k:])[k // 2], side * e[-1]), 0)

    for t in range(n, n + horizon):
        near = f["reach"] == 0 or t - n < f["reach"]
        u.append(step(t, f["near"], net) if near else step(t, f["far"], None))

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
    path = np.array(u[n:]) + shift
    return {"history": history, "x": x, "level": level, "values": value(path), "low": value(path + wider * below), "high": value(path + wider * above)}


cases = {
    "forecaster": ([40, 0, 52, 61, 48, 55], [2, 2, 1.5, 2, 2, 2, 3, 1, 2, 2, 2.5, 2, 2, 2, 1, 2], 10, 0.8),
    "forecaster-linear": ([3, 20, 12.5], None, 6, 0.5),
    "forecaster, whose network fails": ([round(40 * 1.02**t) + t % 3 for t in range(20)], [-4] * 26, 6, 0.8),
    "forecaster-linear, at a new level": ([t % 2 - 8 + 30 * (t > 10) for t in range(40)], None, 6, 0.5),
}
out = {name: forecast(json.load(open(name.split(",")[0] + ".json")), *case) for name, case in cases.items()}
with open("forecaster-predictions.json", "w") as f:
    f.write("{\n" + ",\n".join(f'  "{k}": {json.dumps(v)}' for k, v in out.items()) + "\n}\n")
