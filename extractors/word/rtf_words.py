"""What the control words of RTF mean, as far as text goes."""

from extractors.text.stories import DESCRIPTIONS, TEXT_BOX, VARIABLES

PROPERTY_LABELS = {
    **{word: word for word in ("title", "subject", "author", "manager", "company", "category")},
    "keywords": "keywords",
    "doccomm": "comments",
    "operator": "last modified by",
}

# Groups whose text has a place of its own.
STORIES = {
    **{f"{margin}{pages}": margin for margin in ("header", "footer") for pages in ("", *"lrf")},
    "footnote": "footnotes",
    "ftnalt": "endnotes",
    "annotation": "comments",
    "atnauthor": "comments",
    "shptxt": TEXT_BOX,
    "dptxbxtext": TEXT_BOX,
    "docvar": VARIABLES,
}
# Groups whose content is gathered whole, and used at their end.
GATHERED = frozenset(
    {*PROPERTY_LABELS, "propname", "staticval", "fldinst", "pict", "objdata", "sn", "sv", "fonttbl"}
)
SHAPE_TEXTS = {"wzDescription": DESCRIPTIONS, "gtextUNICODE": TEXT_BOX}  # the latter is WordArt
# Marked as optional, like the groups that are skipped, but they hold some of the above.
ENTERED = frozenset({"shpinst", "shppict", "picprop", "userprops", "do", "ud", "nesttableprops"})
# Looks, bookkeeping, and second copies for older programs.
SKIPPED = frozenset(
    {"colortbl", "stylesheet", "listtable", "listoverridetable", "revtbl", "pntxta", "pntxtb"}
    | {"nonshppict", "shprslt", "nonesttables", "xe", "tc", "filetbl"}
)

CHARACTERS = {
    "tab": "\t",
    "line": "\n",
    "emdash": "—",
    "endash": "–",
    "bullet": "•",
    "lquote": "‘",
    "rquote": "’",
    "ldblquote": "“",
    "rdblquote": "”",
    "emspace": " ",
    "enspace": " ",
    "qmspace": " ",
    "~": "\xa0",
    "_": "-",
}
PARAGRAPH_ENDS = frozenset({"par", "sect", "page", "column", "nestcell", "\n", "\r"})

DOCUMENT_CODE_PAGES = {"mac": 10000, "pc": 437, "pca": 850}
FONT_CODE_PAGES = {
    77: 10000,
    128: 932,
    129: 949,
    134: 936,
    136: 950,
    161: 1253,
    162: 1254,
    163: 1258,
    177: 1255,
    178: 1256,
    186: 1257,
    204: 1251,
    222: 874,
    238: 1250,
    254: 437,
    255: 850,
}
