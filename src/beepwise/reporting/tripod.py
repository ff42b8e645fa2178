"""Which topics of the TRIPOD+AI checklist (Collins et al., BMJ 2024) a run answers."""

from beepwise.reporting.words import Summary


def tripod_topics(summary: Summary) -> tuple[list[tuple[str, str]], list[tuple[str, str]]]:
    """The topics that the report answers, with where; and those left to the author, with what to say."""
    answered = [
        ("Data preparation", "how the file was read, and the methods paragraph"),
        ("Predictors", "the items, and the pipeline's features"),
        ("Missing data", "compliance, and the methods paragraph"),
        ("Analytical methods", "the methods paragraph and the diagram"),
        ("Class imbalance", "folds are stratified; nobody is resampled or weighted"),
        ("Model output", "a probability, and a class from the cut-off"),
        ("Participant flow and characteristics", "the sample"),
    ]
    left = [
        ("Title, abstract, background and objectives", "including the intended use and users"),
        ("Data source and participants", "setting, dates, eligibility and treatments"),
        ("Outcome", "how cases were diagnosed, by whom, and whether blind to the diaries"),
        ("Predictor measurement", "the items' wording and the beep schedule"),
        ("Sample size", "why this many people"),
        (
            "Ethics, open science and patient involvement",
            "approval, funding, protocol, and access to data and code",
        ),
        ("Interpretation, limitations and usability", "what the results mean for care"),
    ]

    def sort(is_answered: object, topic: str, where: str, otherwise: str) -> None:
        (answered if is_answered else left).append((topic, where if is_answered else otherwise))

    by_covariate = any(row["by"] != "answered" for row in summary.get("subgroups", []))
    sort("calibration" in summary, "Model performance", "Table 1 and calibration", "no fit succeeded")
    sort(by_covariate, "Performance in subgroups", "the subgroups", "name age and sex with --covariates")
    sort("sites" in summary, "Differences between sites", "the sites", "name the sites, if any, with --site")
    sort("at_prevalence" in summary, "Clinical utility", "the decision curve", "give a --prevalence")
    sort("plan" not in summary, "Evaluation on other data", "this report", "see beepwise validate")
    sort("plan" not in summary, "Model specification", "the model file", "write it out with beepwise export")
    return answered, left
