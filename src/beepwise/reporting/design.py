"""The pipeline and the validation that a study really ran, in words."""

from beepwise.reporting.words import Summary
from beepwise.words import counted, listed

SERIES_SETS = {
    "base": "ratings",
    "velo": "ratings and their velocities",
    "acc": "ratings, velocities and accelerations",
    "accabs": "ratings, velocities and absolute accelerations",
}
RULES = {
    "v1": "the minimum, quartiles, median, maximum and interquartile range",
    "v2": "the 10th, 50th and 90th percentiles and the interquartile range",
    "usual": "the usual measures of level, variability, instability, inertia and differentiation",
    "mean+sd": "the mean and standard deviation",
}
TABLES = {
    "default": "the level, spread and lag-1 autocorrelation of each item and of sets of items that move together",
    "multilevel": "each item's level from a multilevel model of beeps within days within people",
    "covariates": "the covariates alone",
    "compliance": "the numbers of answered beeps and days",
    "site": "the site alone",
}
MODELS = {
    "svm-radial": "a support vector machine with a radial kernel",
    "svm-polynomial": "a support vector machine with a polynomial kernel",
    "svm-linear": "a linear support vector machine",
    "gp-radial": "a Gaussian process with a radial kernel",
    "gp-polynomial": "a Gaussian process with a polynomial kernel",
    "gp-linear": "a Gaussian process with a linear kernel",
    "forest": "a random forest",
    "neural-net": "a neural network with one hidden layer",
    "logistic": "a logistic regression",
    "logistic-stepwise": "a stepwise logistic regression (AIC)",
    "ridge": "a ridge logistic regression",
    "blend": "a calibrated average of a ridge discriminant and a random forest",
}
CUTOFFS = {
    "training": "the ROC point closest to the top left in the inner folds",
    "holdout": "the ROC point closest to the top left in the other half of each held-out fold",
}


def pipeline_steps(summary: Summary) -> list[tuple[str, str]]:
    """The headline's steps, from features to cut-off, each as a title and a phrase."""
    plan, name = summary["plan"], summary["headline"]["pipeline"]
    cutoff = ("Cut-off", CUTOFFS[summary["headline"]["cutoff_rule"]])
    if name not in summary["recipes"]:
        further = f"a further {plan['outer_folds']}-fold cross-validation"
        choice = f"the best of {summary['candidates']:,} pipelines in {further}"
        return [("Choice", choice), cutoff]
    table, *steps, model = summary["recipes"][name].split("/")
    found = [("Features", _features(table, summary["covariates"]))]
    filters = [] if table in ("covariates", "compliance", "site") else ["near-constant features removed"]
    filters += [
        f"Spearman correlations above {step[4:]} removed" for step in steps if step.startswith("corr")
    ]
    found += [("Filter", listed(filters))] if filters else []
    found += [
        ("Selection", _selection(step, plan["settings"][step])) for step in steps if step in plan["settings"]
    ]
    return [*found, ("Model", MODELS.get(model, f'the classifier "{model}"')), cutoff]


def validation(summary: Summary) -> str:
    plan, fewest = summary["plan"], summary["folds"]["fewest_inner"]
    inner = plan["inner_folds"] if fewest == plan["inner_folds"] else f"{fewest} or more"
    return (
        f"stratified {plan['outer_folds']}-fold cross-validation with {inner} inner folds and "
        f"{counted(summary['headline']['repeats'], 'repeat')}"
    )


def _features(table: str, covariates: list[str]) -> str:
    series, _, rule = table.partition("-")
    measures = RULES.get(rule, f"the measures {listed(rule.split('+'))}")
    phrase = TABLES[table] if table in TABLES else f"{measures} of each item's {SERIES_SETS[series]}"
    joins_covariates = covariates and table not in ("covariates", "compliance", "site")
    return f"{phrase}, with {listed(covariates)}" if joins_covariates else phrase


def _selection(step: str, settings: Summary) -> str:
    if step == "relieff":
        return f"ReliefF, keeping p < {settings['alpha']:g} against {settings['permutations']:,} label permutations"
    if step == "lvq":
        return f"the {settings['keep']} features with the highest AUC of their own"
    if step == "rfe":
        return "recursive feature elimination on a random forest"
    components = f"Box-Cox and the principal components that cover {settings['variance']:.0%} of the variance"
    return components if step == "pca" else f"{components}, added to the features"
