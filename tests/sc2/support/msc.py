"""Writes MSC trees in the published format, with the real widths."""

import json

import numpy as np
from scipy import sparse

WIDTHS = {
    "Terran": {"Terran": 738, "Protoss": 648, "Zerg": 1116},
    "Protoss": {"Terran": 638, "Protoss": 548, "Zerg": 1016},
    "Zerg": {"Terran": 1106, "Protoss": 1016, "Zerg": 1484},
}
ACTIONS = {"Terran": 75, "Protoss": 61, "Zerg": 74}
CELLS = 13 * 64 * 64
RESULT_SIGNAL = slice(20, 80)
ACTION_SIGNALS = {7: slice(80, 140), 9: slice(140, 200), -1: slice(200, 260)}


def global_rows(random, race, enemy, won, steps, signal=True):
    """Some columns tell each row's action, and with `signal` others tell the winner."""
    rows = random.random((steps, 15 + WIDTHS[race][enemy]))
    rows *= random.random(rows.shape) < 0.01
    actions = random.choice(list(ACTION_SIGNALS), steps, p=[0.2, 0.2, 0.6])
    rows[:, 0] = won
    rows[:, 1] = actions % ACTIONS[race]
    rows[:, 2:15] = np.arange(steps)[:, None] * 100
    rows[:, 15] = np.arange(1, steps + 1) * 96 / 100_504
    rows[:, RESULT_SIGNAL] = won * signal
    for action, columns in ACTION_SIGNALS.items():
        rows[actions == action, columns] = 1
    return rows


def spatial_rows(random, steps, density=0.002):
    return sparse.random(steps, CELLS, density, format="csc", rng=random)


def save(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    sparse.save_npz(path, sparse.csc_matrix(rows))


def write_tree(
    root, races=("Protoss", "Terran"), games=(2, 1, 1), steps=12, planes=None, **options
):
    """`games` counts train, val and test. `planes` makes a player's spatial matrix, if any."""
    random, matchup = np.random.default_rng(0), "_vs_".join(races)
    for split, count in zip(("train", "val", "test"), games, strict=True):
        listed = []
        for game in range(count):
            winner, entry = random.integers(2), {}
            for side, race in enumerate(races):
                name = f"{matchup}/{race}/{side + 1}@{matchup}{split}{game}.SC2Replay"
                files = {
                    "global_path": f"parsed_replays/GlobalFeatureVector/{name}.npz",
                    "spatial_path_S": f"parsed_replays/SpatialFeatureTensor/{name}@S.npz",
                    "spatial_path_G": f"parsed_replays/SpatialFeatureTensor/{name}@G.npz",
                }
                rows = global_rows(random, race, races[1 - side], side == winner, steps, **options)
                save(root / files["global_path"], rows)
                if planes:
                    save(root / files["spatial_path_S"], planes(random, steps))
                entry.setdefault(race, []).append(files)
            listed.append(entry)
        path = root / "train_val_test" / matchup / f"{split}.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(listed))
    return root
