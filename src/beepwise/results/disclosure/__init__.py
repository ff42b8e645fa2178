"""The disclosure rule: what is meant for sharing tells no value of fewer than five people.

That holds for a value that is printed, and for one that subtraction brings back. Counts of people are
shown. Every summary passes through `shared_summary`, and the report is drawn from what is left. Options
pass through `shared_options`. A model is validated and fitted on `without_rare_values`, and takes its points
from `coarse_scales`, `shared_ends`, `shared_median` and `shared_splits`.
"""
