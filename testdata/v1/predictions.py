"""Writes predictions.json from the version-1 files, following docs/saving.md and using no Go.

Every later release must open those files, so they never change.
"""
import json
import numpy as np

SIGMA = {
    "sigmoid": lambda r: 1 / (1 + np.exp(-r)),
    "hardsigmoid": lambda r: np.clip(r / 6 + 0.5, 0, 1),
    "relu": lambda r: np.maximum(r, 0),
    "identity": lambda r: r,
}


def load(name):
    return json.load(open(name + ".json", encoding="utf-8"))


def predict(m, x):
    return SIGMA[m["activation"]](np.array(x) @ np.array(m["w"]).T + m["b"]) @ m["c"] + m["bias"]


out = {}
x = [[0, 0], [1.5, -2], [-7, 3.25], [20, 11]]
for name in SIGMA:
    out[name] = {"x": x, "y": predict(load(name), x).tolist()}

curve, x = load("curve"), [-1, 0.25, 1.2, 2.9, 8]
out["curve"] = {"x": [[v] for v in x], "y": np.interp(x, curve["xs"], curve["ys"]).tolist()}

table, rows = load("table"), [(45, "Paris"), (80.5, "台北"), (130, "Lyon")]
y = predict(table["model"], [[area] + [city == c for c in table["inputs"][1]["categories"]] for area, city in rows])
lo, hi = np.quantile(table["errors"], [0.125, 0.875], method="weibull")
out["table"] = {
    "csv": "city,area\n" + "".join(f"{city},{area}\n" for area, city in rows),
    "y": y.tolist(), "level": 0.75, "lo": (y + lo).tolist(), "hi": (y + hi).tolist(),
}

with open("predictions.json", "w", encoding="utf-8") as f:
    f.write("{\n" + ",\n".join(f'  "{k}": {json.dumps(v, ensure_ascii=False)}' for k, v in out.items()) + "\n}\n")
