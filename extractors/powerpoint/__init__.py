"""The insides of PowerPoint's binary format."""
