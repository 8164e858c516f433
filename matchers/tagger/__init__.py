"""The tagger column of the vertical: our BiLSTM-CRF, or another tagger that the user names."""
