"""What the diaries have to add to, in words. A baseline score goes by its name."""

from beepwise.results.summary import Summary
from beepwise.words import listed

MOST_NAMED = 2


def other_covariates(summary: Summary) -> list[str]:
    return [name for name in summary.covariates if name != summary.baseline_score]


def covariates_by_name(summary: Summary) -> str:
    baseline = [f"the baseline score {summary.baseline_score}"] if summary.baseline_score else []
    return listed([*baseline, *other_covariates(summary)])


def short_names(summary: Summary, others: str) -> list[str]:
    if not summary.baseline_score:
        return [others]
    rest = other_covariates(summary)
    return [summary.baseline_score, *(rest if len(rest) <= MOST_NAMED else [others])]


def covariates_in_short(summary: Summary, others: str = "the covariates") -> str:
    return listed(short_names(summary, others))


def covariates_alone_give(summary: Summary) -> str:
    """The start of a sentence, which a name in lower case cannot be."""
    if not summary.baseline_score:
        return "The covariates alone give"
    return f"Alone, {covariates_in_short(summary)} {'give' if other_covariates(summary) else 'gives'}"


def rival_noun(summary: Summary) -> str:
    """A simple pipeline to compare with. In a follow-up, "baseline" means the questionnaire."""
    return "comparison model" if summary.baseline_score else "baseline"
