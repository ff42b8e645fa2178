"""The topics of the TRIPOD+AI checklist (Collins et al., BMJ 2024) that a report may leave open."""

from collections.abc import Container

from beepwise.reporting.vocabulary import vocabulary_of
from beepwise.results.summary import Summary

ADVICE = {
    "Title, abstract, background and objectives": "including the intended use and users",
    "Data source and participants": "setting, dates, eligibility and treatments",
    "Predictor measurement": "the items' wording and the beep schedule",
    "Sample size": "why this many people",
    "Ethics, open science and patient involvement": "approval, funding, protocol, and access to data and code",
    "Interpretation, limitations and usability": "what the results mean for care",
    "Model performance": "no fit succeeded",
    "Performance in subgroups": "name age and sex with `covariates`",
    "Differences between sites": "name the sites, if any, with `site`",
    "Evaluation on other data": "see `validate()`",
    "Model specification": "write it out with `export()`",
}


def topics_left(summary: Summary, answered: Container[str]) -> dict[str, str]:
    topics = {**ADVICE, **vocabulary_of(summary).method.left_to_author}
    return {topic: advice for topic, advice in topics.items() if topic not in answered}
