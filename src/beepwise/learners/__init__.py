"""Filters, selectors, components and classifiers, as scikit-learn estimators."""

from beepwise.learners.blend import Blend
from beepwise.learners.kernel.gaussian_process import LinearGP, PolynomialGP, RadialGP
from beepwise.learners.kernel.svm import LinearSVM, PolynomialSVM, RadialSVM
from beepwise.learners.linear.logistic import Logistic, RidgeLogistic
from beepwise.learners.linear.stepwise import StepwiseLogistic
from beepwise.learners.neural.network import NeuralNet
from beepwise.learners.selection.components import BoxCoxPCA
from beepwise.learners.selection.filters import CorrelationFilter, NearConstantFilter
from beepwise.learners.selection.lvq import LVQImportance
from beepwise.learners.selection.relieff import ReliefF
from beepwise.learners.selection.rfe import RFE
from beepwise.learners.trees.forest import RandomForest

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
