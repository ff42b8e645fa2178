"""Filters, selectors, components and classifiers, as scikit-learn estimators."""

from beepwise.learners.blend import Blend
from beepwise.learners.components import BoxCoxPCA
from beepwise.learners.filters import CorrelationFilter, NearConstantFilter
from beepwise.learners.forest import RandomForest
from beepwise.learners.gaussian_process import LinearGP, PolynomialGP, RadialGP
from beepwise.learners.logistic import Logistic, RidgeLogistic
from beepwise.learners.lvq import LVQImportance
from beepwise.learners.network import NeuralNet
from beepwise.learners.relieff import ReliefF
from beepwise.learners.rfe import RFE
from beepwise.learners.stepwise import StepwiseLogistic
from beepwise.learners.svm import LinearSVM, PolynomialSVM, RadialSVM

__all__ = [
    "RFE",
    "Blend",
    "BoxCoxPCA",
    "CorrelationFilter",
    "LVQImportance",
    "LinearGP",
    "LinearSVM",
    "Logistic",
    "NearConstantFilter",
    "NeuralNet",
    "PolynomialGP",
    "PolynomialSVM",
    "RadialGP",
    "RadialSVM",
    "RandomForest",
    "ReliefF",
    "RidgeLogistic",
    "StepwiseLogistic",
]
