"""Filters, selectors and classifiers, as scikit-learn estimators."""

from beepwise.learners.filters import CorrelationFilter, NearConstantFilter
from beepwise.learners.relieff import ReliefF
from beepwise.learners.svm import LinearSVM, PolynomialSVM, RadialSVM

__all__ = ["CorrelationFilter", "LinearSVM", "NearConstantFilter", "PolynomialSVM", "RadialSVM", "ReliefF"]
