"""Filters, selectors and classifiers, as scikit-learn estimators."""
