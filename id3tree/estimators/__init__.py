"""The scikit-learn classifiers."""

from id3tree.estimators.classifiers import (
    C45Classifier,
    CompactTreeClassifier,
    ID3Classifier,
    load,
)

__all__ = ["C45Classifier", "CompactTreeClassifier", "ID3Classifier", "load"]
