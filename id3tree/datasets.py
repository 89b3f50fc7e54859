"""Three classic tables. Each loader returns `X, y`."""

from itertools import product

import pandas as pd


def load_titanic() -> tuple[pd.DataFrame, pd.Series]:
    """The class, sex and age of the 2,201 people aboard the Titanic, and whether they survived.

    From Dawson (1995), "The 'Unusual Episode' Data Revisited", Journal of Statistics Education
    3(3), as tabulated in R's `datasets::Titanic`.
    """
    # Those who died and those who survived, in 1st, 2nd and 3rd class and among the crew.
    counts = {
        ("Male", "Child"): ((0, 5), (0, 11), (35, 13), (0, 0)),
        ("Female", "Child"): ((0, 1), (0, 13), (17, 14), (0, 0)),
        ("Male", "Adult"): ((118, 57), (154, 14), (387, 75), (670, 192)),
        ("Female", "Adult"): ((4, 140), (13, 80), (89, 76), (3, 20)),
    }
    rows = [
        (ticket, sex, age, survived)
        for (sex, age), classes in counts.items()
        for ticket, (died, lived) in zip(("1st", "2nd", "3rd", "Crew"), classes, strict=True)
        for survived in ["No"] * died + ["Yes"] * lived
    ]
    return _split(rows, "Class Sex Age Survived")


def load_play_tennis() -> tuple[pd.DataFrame, pd.Series]:
    """Fourteen days of weather, and whether to play.

    From Quinlan (1986), "Induction of Decision Trees", Machine Learning 1(1).
    """
    rows = [
        ("sunny", "hot", "high", False, "no"),
        ("sunny", "hot", "high", True, "no"),
        ("overcast", "hot", "high", False, "yes"),
        ("rainy", "mild", "high", False, "yes"),
        ("rainy", "cool", "normal", False, "yes"),
        ("rainy", "cool", "normal", True, "no"),
        ("overcast", "cool", "normal", True, "yes"),
        ("sunny", "mild", "high", False, "no"),
        ("sunny", "cool", "normal", False, "yes"),
        ("rainy", "mild", "normal", False, "yes"),
        ("sunny", "mild", "normal", True, "yes"),
        ("overcast", "mild", "high", True, "yes"),
        ("overcast", "hot", "normal", False, "yes"),
        ("rainy", "mild", "high", True, "no"),
    ]
    return _split(rows, "outlook temperature humidity windy play")


def load_contact_lenses() -> tuple[pd.DataFrame, pd.Series]:
    """The lenses to prescribe for each of 24 kinds of patient.

    From Cendrowska (1987), "PRISM: An algorithm for inducing modular rules", International Journal
    of Man-Machine Studies 27(4).
    """
    ages = ("young", "pre-presbyopic", "presbyopic")
    patients = product(ages, ("myope", "hypermetrope"), ("no", "yes"))
    # With normal tears. With reduced tears, nobody gets lenses.
    lenses = ["soft", "hard", "soft", "hard"]
    lenses += ["soft", "hard", "soft", "none"]
    lenses += ["none", "hard", "soft", "none"]
    rows = [
        (*patient, *outcome)
        for patient, kind in zip(patients, lenses, strict=True)
        for outcome in (("reduced", "none"), ("normal", kind))
    ]
    return _split(rows, "age spectacle-prescrip astigmatism tear-prod-rate contact-lenses")


def _split(rows: object, names: str) -> tuple[pd.DataFrame, pd.Series]:
    table = pd.DataFrame(rows, columns=names.split())
    return table.iloc[:, :-1].copy(), table.iloc[:, -1].copy()


# The names that the command line knows them by.
BUILT_IN = {
    "titanic": load_titanic,
    "play-tennis": load_play_tennis,
    "contact-lenses": load_contact_lenses,
}
