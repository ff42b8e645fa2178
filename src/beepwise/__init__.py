"""How well experience-sampling diaries separate cases from controls."""
