"""OpenDocument. Texts, sheets, slides and drawings share their markup, so one reader does."""
