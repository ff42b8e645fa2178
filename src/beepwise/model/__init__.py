"""The saved model: fitting it on everyone, its file, and scoring new people with it."""
