"""From one file to its facts. Whatever changes here makes every file be read again."""
