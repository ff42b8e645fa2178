"""From a plan, through tasks and an executor, to a results folder."""
