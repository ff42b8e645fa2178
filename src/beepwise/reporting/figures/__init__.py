"""Figures one journal column wide, drawn from summaries alone."""
