"""What all learners share: folds, the AUC, tuning and calibration."""
