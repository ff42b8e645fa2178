"""The words in which the common sections and figures speak of each kind of outcome."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from beepwise.diary.kinds import OutcomeKind
from beepwise.learners.catalogue import MODELS, REGRESSORS, Learner
from beepwise.reporting import words
from beepwise.results.summary import Summary
from beepwise.words import counted, listed

DELONG = (
    "DeLong ER, DeLong DM, Clarke-Pearson DL (1988). Comparing the areas under two or more correlated receiver "
    "operating characteristic curves: a nonparametric approach. Biometrics, 44, 837-845."
)
HAND_AND_TILL = (
    "Hand DJ, Till RJ (2001). A simple generalisation of the area under the ROC curve for multiple class "
    "classification problems. Machine Learning, 45, 171-186."
)


@dataclass(frozen=True, kw_only=True)
class ResultWords:
    title: str
    question: str
    aim: str
    """What diaries may do, as in "the diaries ..."."""
    aiming: str
    shown: str
    """As in "these data do not show that ..."."""
    degrees: Mapping[float, str]
    """The answer from each value of the main metric up."""
    a_metric: str
    guess: str
    """What knows nothing, as in "no better than ..."."""
    at_chance: str
    """What the metric's value at chance means."""
    chance: str
    """The same, as short as a figure needs it."""
    near_chance: str
    scale: str
    reversed: str
    """What a frozen model that is clearly worse than `guess` suggests."""
    without_ratings: str
    table_remark: str = ""


@dataclass(frozen=True, kw_only=True)
class PeopleWords:
    lead: str
    analysed: str
    sizes: Callable[[Mapping[str, int]], str]
    """Of a sample or a part of it, from `Counts.sizes`."""
    members: Callable[[str, int], str]
    """Of one group, from its name and size."""
    few: int
    """A group of fewer people is the cause of wide intervals."""
    smallest: str
    compared: str
    """Those whose protocols may differ."""
    each_group: str
    by_group: str
    subgroups: str
    withheld: str
    at_left_out_site: str
    each_left_out_site: str = ""
    within_sites: str = ""
    blind_within_sites: str = ""
    confounded_by_site: str


@dataclass(frozen=True, kw_only=True)
class MethodWords:
    learner: str
    models: Mapping[str, Learner]
    calibration: str = ""
    """How a model's output becomes probabilities, where its own words leave that out."""
    ridge: str
    ridges: str
    folds: str
    """With a place for their number."""
    metrics: str = ""
    """A sentence that defines them."""
    over_folds: str = ""
    intervals: str
    """What follows "each person's contribution to a metric"."""
    references: tuple[str, ...]
    beside_baseline: str
    permuted: str
    leading_items: str
    frozen: str
    """What follows the size of a frozen model's sample."""
    in_new_sample: str
    answered: Mapping[str, str]
    left_to_author: Mapping[str, str]
    """Both hold topics of TRIPOD+AI."""


@dataclass(frozen=True)
class Vocabulary:
    result: ResultWords
    people: PeopleWords
    method: MethodWords


def vocabulary_of(summary: Summary) -> Vocabulary:
    return _VOCABULARIES[summary.outcome_kind](summary)


def _people(sizes: Mapping[str, int]) -> str:
    return words.people(sum(sizes.values()))


_OF_GROUPS = ResultWords(
    title="How well do the diaries tell the groups apart?",
    question="How well are the groups told apart?",
    aim="tell the groups apart",
    aiming="telling the groups apart",
    shown="the groups can be told apart",
    degrees={0.9: "Very well", 0.8: "Well", 0.7: "Moderately well", 0.0: "Weakly"},
    a_metric="a mean AUC",
    guess="a coin toss",
    at_chance="a coin toss",
    chance="chance",
    near_chance="about chance",
    scale="0.5 is a coin toss and 1 is perfect.",
    reversed="The model ranks them the wrong way round, so check the groups' names and the items' direction.",
    without_ratings="The groups differ apart from their ratings",
    table_remark="Balanced accuracy is the mean over the groups of the share who were put in their own.",
)
_FOR_GROUPS = MethodWords(
    learner="model",
    models=REGRESSORS,
    calibration="It predicted each group's indicator, and a multinomial calibration, fitted out of fold, turned "
    "those predictions into probabilities.",
    ridge="ridge discriminant",
    ridges="Ridge discriminant",
    folds="stratified {}-fold cross-validation",
    metrics="The AUC of a pair of groups was the mean of the two AUCs by either group's probability, and the "
    "main metric was its mean over all pairs (Hand & Till, 2001).",
    over_folds="AUCs were computed within folds, and averaged over folds and repeats.",
    intervals=" (for the AUC, as in DeLong et al., 1988)",
    references=(DELONG, HAND_AND_TILL),
    beside_baseline="the other features were first regressed on it, and a logistic regression then joined it "
    "with the model's out-of-fold log-odds",
    permuted="labels",
    leading_items="on which the groups differed",
    frozen="",
    in_new_sample="Before calibration was assessed, probabilities were moved by Bayes' rule from the development "
    "sample's shares of the groups to this sample's, since both were set by recruitment.",
    answered={
        "Class imbalance": "folds are stratified; nobody is resampled or weighted",
        "Model output": "a probability of each group, and the group whose probability is highest for its share",
    },
    left_to_author={
        "Outcome": "how people were assigned to the groups, by whom, and whether blind to the diaries",
        "Clinical utility": "which decisions the probabilities would inform",
    },
)


def _several_groups(summary: Summary) -> Vocabulary:
    groups = listed([f"{name} ({size:,})" for name, size in summary.sizes.items()])
    people = PeopleWords(
        lead=f"{summary.people:,} people in {len(summary.sizes)} groups: {groups}",
        analysed=f"{summary.people:,} people in the groups {groups}",
        sizes=_people,
        members=lambda name, size: f"{size:,} people in the group {name}",
        few=50,
        smallest="The smallest group",
        compared="The groups",
        each_group="each group's",
        by_group=" by group",
        subgroups="Subgroups have wide intervals, so small gaps between them show nothing.",
        withheld="The mean AUC is left blank where a group has fewer than five people, or where it would give "
        "theirs away by subtraction.",
        at_left_out_site="At a left-out site, people are compared with the other groups of that site.",
        confounded_by_site="Some groups come from different sites, so any separation may be one between sites.",
    )
    return Vocabulary(_OF_GROUPS, people, _FOR_GROUPS)


def _two_groups(summary: Summary) -> Vocabulary:
    cases, controls = summary.labels
    result = replace(
        _OF_GROUPS,
        title="How well do the diaries tell cases from controls?",
        question="How well are cases and controls told apart?",
        aiming="telling cases from controls",
        a_metric="an AUC",
        reversed="The model ranks them the wrong way round, so check `case` and the items' direction.",
        table_remark="",
    )
    people = replace(
        _several_groups(summary).people,
        lead=f"{summary.people:,} people: {summary.cases:,} cases ({cases}) and {summary.controls:,} controls "
        f"({controls})",
        analysed=f"{summary.people:,} people ({summary.cases:,} cases, labelled {cases}, and "
        f"{summary.controls:,} controls, labelled {controls})",
        sizes=lambda sizes: f"{counted(sizes['cases'], 'case')} and {counted(sizes['controls'], 'control')}",
        members=lambda name, size: f"{size:,} {name}",
        smallest="The smaller class",
        withheld="A rate is left blank where it would rest on fewer than five people, or give theirs away by "
        "subtraction.",
        at_left_out_site="At a left-out site, cases are compared with controls of that site.",
        confounded_by_site="Cases and controls come from different sites, so any separation may be one between "
        "sites.",
    )
    method = replace(
        _FOR_GROUPS,
        learner="classifier",
        models=MODELS,
        calibration="",
        ridge="ridge logistic regression",
        ridges="Ridge logistic",
        metrics="",
        over_folds="",
        references=(DELONG,),
        frozen=", with its cut-off unchanged",
        in_new_sample=_FOR_GROUPS.in_new_sample.replace("shares of the groups", "share of cases"),
        answered={**_FOR_GROUPS.answered, "Model output": "a probability, and a class from the cut-off"},
        left_to_author={
            "Outcome": "how cases were diagnosed, by whom, and whether blind to the diaries",
            "Clinical utility": "give a `prevalence`",
        },
    )
    return Vocabulary(result, people, method)


def _score(summary: Summary) -> Vocabulary:
    name = "the score" if summary.outcome == "score" else summary.outcome
    result = ResultWords(
        title=f"How well do the diaries predict {name}?",
        question=f"How well is {name} predicted?",
        aim=f"predict {name}",
        aiming=f"predicting {name}",
        shown=f"{name} can be predicted",
        degrees={0.7: "Very well", 0.5: "Well", 0.25: "Moderately well", 0.0: "Weakly"},
        a_metric="an R²",
        guess="giving everyone the mean",
        at_chance="which is no better than giving everyone the mean",
        chance="the mean for all",
        near_chance="hardly better, or worse, than the site's own mean",
        scale="0 is no better than giving everyone the mean, and 1 is perfect.",
        reversed="The model does worse than this sample's own mean, so check that the score and the items have "
        "the same scales as where it was made.",
        without_ratings=f"Without any ratings, {name} can be predicted in part",
        table_remark=f"MAE and RMSE are in points of {name}, and lower is better. Where there is nothing to find, "
        "R² and the correlation often lie below 0.",
    )
    people = PeopleWords(
        lead=f"{summary.people:,} people",
        analysed=f"{summary.people:,} people, with {name} as the outcome",
        sizes=_people,
        members=lambda _, size: f"{size:,} people",
        few=150,
        smallest="The sample",
        compared="People with low and high scores",
        each_group="all",
        by_group="",
        subgroups="Each R² is against the subgroup's own mean, so it is lower where scores vary less. "
        "Intervals are wide, so small gaps show nothing.",
        withheld="Where predicted less observed is above 0, predictions are too high. A row is left blank where it "
        "would rest on fewer than five people, or give theirs away by subtraction.",
        at_left_out_site="At a left-out site, scores and predictions count as departures from that site's means.",
        each_left_out_site="A site's own R² also falls if all its predictions are too high or too low. "
        "The combined R² leaves such shifts out.",
        within_sites=", where scores and predictions counted as departures from their site's means",
        blind_within_sites=" That ignores whether a whole site's predictions are too high or too low.",
        confounded_by_site="Scores hardly vary within sites, so what is predicted may be the site.",
    )
    method = MethodWords(
        learner="model",
        models=REGRESSORS,
        ridge="ridge regression",
        ridges="Ridge regression",
        folds="{}-fold cross-validation (balanced along the score)",
        metrics="The main metric was R² = 1 \N{MINUS SIGN} SSE/SST around the sample's mean, as in scikit-learn, which "
        "can be negative.",
        over_folds="Each repeat's metrics pooled the predictions of its folds, and were averaged over the repeats.",
        intervals="",
        references=(),
        beside_baseline="the outcome and the other features were first regressed on it, and the model predicted "
        "what that left",
        permuted="scores",
        leading_items="that went with the score",
        frozen="",
        in_new_sample="The predictions were not recalibrated, so a shift between the samples counts as error.",
        answered={"Model output": f"a predicted score, in points of {name}"},
        left_to_author={
            "Outcome": "how and when the score was measured, and whether blind to the diaries",
            "Clinical utility": "how large an error in the score would matter for care",
        },
    )
    return Vocabulary(result, people, method)


_VOCABULARIES: dict[OutcomeKind, Callable[[Summary], Vocabulary]] = {
    "two-groups": _two_groups,
    "score": _score,
    "groups": _several_groups,
}
