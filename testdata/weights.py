"""Writes weights.json: networks trained by scikit-learn and PyTorch, with their own predictions.

θ is laid out as docs/saving.md says.
"""
import json
import warnings
import numpy as np
import sklearn
import torch
from sklearn.neural_network import MLPRegressor
from sklearn.preprocessing import StandardScaler

warnings.simplefilter("ignore")
rng = np.random.default_rng(1)
x = np.round(rng.normal([10, -3, 0], [4, 1, 0.5], (100, 3)), 2)
y = np.sin(x[:, 0] / 3) + x[:, 1] * x[:, 2]
cases = []


def add(name, activation, theta, predicted, **more):
    cases.append(dict(name=name, activation=activation, theta=theta.tolist(), x=x[:6].tolist(), y=predicted[:6].tolist(), **more))


def sklearn_theta(mlp):
    return np.concatenate([mlp.coefs_[0].ravel(), mlp.intercepts_[0], mlp.coefs_[1].ravel(), mlp.intercepts_[1]])


def train(activation, x):
    return MLPRegressor(hidden_layer_sizes=(4,), activation=activation, solver="lbfgs", max_iter=30, random_state=0).fit(x, y)


name = f"scikit-learn {sklearn.__version__}"
for theirs, ours in [("logistic", "sigmoid"), ("relu", "relu"), ("identity", "identity"), ("tanh", "tanh")]:
    mlp = train(theirs, x)
    add(name, ours, sklearn_theta(mlp), mlp.predict(x))
scaler = StandardScaler().fit(x)
mlp = train("logistic", scaler.transform(x))
add(name + ", scaled", "sigmoid", sklearn_theta(mlp), mlp.predict(scaler.transform(x)), mean=scaler.mean_.tolist(), scale=scaler.scale_.tolist())

torch.manual_seed(1)
nn, tx, ty = torch.nn, torch.tensor(x), torch.tensor(y)
for layer, ours in [(nn.Sigmoid, "sigmoid"), (nn.Hardsigmoid, "hardsigmoid"), (nn.ReLU, "relu"), (nn.Identity, "identity")]:
    net = nn.Sequential(nn.Linear(3, 4), layer(), nn.Linear(4, 1)).double()
    adam = torch.optim.Adam(net.parameters(), 0.02)
    for _ in range(50):
        adam.zero_grad()
        nn.functional.l1_loss(net(tx)[:, 0], ty).backward()
        adam.step()
    theta = torch.cat([net[0].weight.T.flatten(), net[0].bias, net[2].weight.flatten(), net[2].bias])
    add(f"PyTorch {torch.__version__}", ours, theta, net(tx)[:, 0])

with open("weights.json", "w") as f:
    f.write("[\n" + ",\n".join(map(json.dumps, cases)) + "\n]\n")
