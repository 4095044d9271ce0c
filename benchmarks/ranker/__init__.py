"""Training the ranker and the calibrator of grammar/ranking/model.py."""
