"""What a model holds of the names that it was trained on, for each kind of model."""
