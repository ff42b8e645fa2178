"""What is known of each person: outcome, covariates, site and family."""
