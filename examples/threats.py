"""Threat detection, from a rare class to SQL.

The connections are generated, and describe no real network. About 2% are attacks of three kinds,
and one kind becomes common only in the last days.
"""

import sqlite3

import numpy as np
import pandas as pd

import id3tree


def make_connections(n=10_000, seed=0):
    rng = np.random.default_rng(seed)
    day = np.sort(rng.integers(1, 31, n))
    chance = rng.random(n)
    guessing, scanning = chance < 0.009, (chance > 0.5) & (chance < 0.508)
    leaking = chance > np.where(day > 24, 0.992, 0.9995)
    services = rng.choice(["https", "dns", "smtp", "ssh"], n, p=[0.7, 0.15, 0.08, 0.07])
    table = pd.DataFrame(
        {
            "day": day,
            "service": np.select([guessing, leaking], ["ssh", "dns"], services),
            "failed_logins": rng.poisson(np.where(guessing, 3.0, 0.15)),
            "ports_tried": 1 + rng.poisson(np.where(scanning, 6.0, 0.8)),
            # The log records only the order of magnitude.
            "kilobytes_out": 10 ** rng.normal(np.where(leaking, 2.6, 1.2), 0.5).round().clip(1),
            "office_hours": rng.random(n) < np.where(guessing | scanning | leaking, 0.4, 0.7),
        }
    )
    return table.assign(verdict=np.where(guessing | scanning | leaking, "attack", "normal"))


# A detector meets the future, so it is tested on later days and not on a random sample.
connections = make_connections()
is_earlier = connections.pop("day") <= 24
y = connections.pop("verdict")
X_past, y_past = connections[is_earlier], y[is_earlier]
X_later, y_later = connections[~is_earlier], y[~is_earlier]

print(f"Attacks are {(y_past == 'attack').mean():.1%} of the earlier rows, so there is little to")
print(f"learn: {id3tree.entropy(y_past):.3f} bits. These columns tell most of it:\n")
print(id3tree.gain_table(X_past, y_past)["gain"].round(4).to_string())

# A missed attack costs as much as twenty false alarms.
model = id3tree.CompactTreeClassifier(positive="attack", costs={"attack": 20}, min_samples_leaf=20)
model.fit(X_past, y_past)
model.draw("threats.svg", style="simple")
print(f"\n{model.to_text()}")

# The later days do worse than the earlier ones promised. The segments show where: the safest leaf's
# rate has risen, because the tree saw too few of the new kind of attack.
print(f"\n{model.evaluate(X_later, y_later)}\n")

database = sqlite3.connect(":memory:")
X_later.to_sql("connections", database)
query = f"""
    SELECT {model.to_sql(output="node")} AS node, {model.to_sql(output="probability")} AS risk,
           COUNT(*) AS alerts
    FROM connections WHERE {model.to_sql()} = 'attack'
    GROUP BY node ORDER BY risk DESC
"""
print("The analysts' queue, from the database:\n")
print(pd.read_sql(query, database).round(2).to_string(index=False))
database.close()
