"""Who survived the Titanic? From counts to entropy, to gain, to a tree. Writes titanic.svg."""

import pandas as pd

from id3tree import ID3Classifier, conditional_entropy, datasets, entropy, information_gain

X, y = datasets.load_titanic()

print("Who survived, column by column\n")
for name in X:
    print(pd.crosstab(X[name], y), end="\n\n")

print(f"Knowing nothing about a person, their fate has an entropy of {entropy(y):.4f} bits.")
gains = {name: information_gain(y, given=X[name]) for name in X}
for name, gain in gains.items():
    left = conditional_entropy(y, given=X[name])
    print(f"  Knowing {name:<5} leaves {left:.4f}, a gain of {gain:.4f}.")


def right(model, table):
    return (model.predict(table) == y).sum()


model = ID3Classifier().fit(X, y)
print(f"\n{model.root_.feature} gains most, so it is the root. Each branch then chooses again.\n")
print(model.to_text())
print(f"\nThe tree has {model.get_n_leaves()} leaves", end=" ")
print(f"and gets {right(model, X):,} of {len(y):,} right.")
model.draw("titanic.svg")
print("Its picture is in titanic.svg.")

print(f"\nAge gains only {gains['Age']:.3f} bits. Can we drop it?")
ageless = X.drop(columns="Age")
print(f"Without Age, {right(ID3Classifier().fit(ageless, y), ageless):,} are right, so no.")
group = (X["Sex"] == "Male") & (X["Class"] == "2nd")
gain = information_gain(y[group], given=X["Age"][group])
print(f"Among second-class males it gains {gain:.3f} bits:\n")
print(pd.crosstab(X["Age"][group], y[group]))
print("\nA column's gain at the root says little about its gain further down.")
