"""A score, such as the total of a questionnaire."""
