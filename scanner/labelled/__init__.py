"""What labelled documents are for: measuring, training and tuning."""
