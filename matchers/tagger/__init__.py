"""The tagger column of the vertical: a BiLSTM-CRF, run by onnxruntime."""
