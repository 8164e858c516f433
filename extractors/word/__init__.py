"""The insides of Word's older formats: DOC and RTF."""
