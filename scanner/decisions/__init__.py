"""What people decide about the files in the index, and how often they find it wrong."""
