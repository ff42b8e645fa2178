"""Filters, selectors, components, classifiers and regressors, as scikit-learn estimators.

Importing a learner's module registers it in the catalogue, and plans list the learners in this order.
"""

# ruff: noqa: I001
from beepwise.learners.selection.filters import CorrelationFilter as CorrelationFilter
from beepwise.learners.selection.filters import NearConstantFilter as NearConstantFilter
from beepwise.learners.selection.relieff import ReliefF as ReliefF
from beepwise.learners.selection.rfe import RFE as RFE
from beepwise.learners.selection.lvq import LVQImportance as LVQImportance
from beepwise.learners.selection.components import BoxCoxPCA as BoxCoxPCA
from beepwise.learners.kernel.svm import LinearSVM as LinearSVM
from beepwise.learners.kernel.svm import PolynomialSVM as PolynomialSVM
from beepwise.learners.kernel.svm import RadialSVM as RadialSVM
from beepwise.learners.kernel.gaussian_process import LinearGP as LinearGP
from beepwise.learners.kernel.gaussian_process import PolynomialGP as PolynomialGP
from beepwise.learners.kernel.gaussian_process import RadialGP as RadialGP
from beepwise.learners.forests.forest import RandomForest as RandomForest
from beepwise.learners.neural.network import NeuralNet as NeuralNet
from beepwise.learners.linear.logistic import Logistic as Logistic
from beepwise.learners.linear.logistic import RidgeLogistic as RidgeLogistic
from beepwise.learners.linear.stepwise import StepwiseLogistic as StepwiseLogistic
from beepwise.learners.blend import Blend as Blend
from beepwise.learners.linear.ridge import Ridge as Ridge
from beepwise.learners.linear.ridge_blend import RidgeBlend as RidgeBlend
from beepwise.learners.forests.regression import RegressionForest as RegressionForest
