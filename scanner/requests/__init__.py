"""The questions that come with a deadline: one person's files, and the scope of a breach."""
