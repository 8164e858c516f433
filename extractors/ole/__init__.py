"""What the Office files of before 2007 and Outlook's messages share: a container of streams."""
