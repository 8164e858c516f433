"""Pages that are rebuilt as pictures, so that nothing of the original file is carried over."""
