"""Files whose fields stand at fixed positions: standard layouts, and layouts that are inferred."""
