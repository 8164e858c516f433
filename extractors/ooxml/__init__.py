"""What Word, Excel and PowerPoint files share: a ZIP package of related XML parts."""
