"""What the control words of RTF mean, as far as text goes."""

from extractors.blocks import PartKind
from extractors.text.stories import CHOICES, DESCRIPTIONS, PROMPTS, TEXT_BOX, VARIABLES

PROPERTY_LABELS = {
    **{word: word for word in ("title", "subject", "author", "manager", "company", "category")},
    "keywords": "keywords",
    "doccomm": "comments",
    "operator": "last modified by",
}

# Groups whose text has a place of its own.
STORIES = {
    **dict.fromkeys(("header", "headerl", "headerr", "headerf"), PartKind.HEADER),
    **dict.fromkeys(("footer", "footerl", "footerr", "footerf"), PartKind.FOOTER),
    "footnote": "footnotes",
    "ftnalt": "endnotes",
    "annotation": "comments",
    "atnauthor": "comments",
    "shptxt": TEXT_BOX,
    "dptxbxtext": TEXT_BOX,
    "docvar": VARIABLES,
}
# Groups that each hold one paragraph of a story.
ASIDES = {
    "ffl": CHOICES,
    **dict.fromkeys(("ffdeftext", "ffhelptext", "ffstattext"), PROMPTS),
    **dict.fromkeys(("template", "hlinkbase", "hlsrc"), PartKind.LINKS),
    **dict.fromkeys(("mmconnectstr", "mmdatasource", "mmquery"), PartKind.LINKS),  # of a mail merge
}
# Groups whose content is gathered whole, and used at their end.
GATHERED = frozenset(
    {*PROPERTY_LABELS, *ASIDES, "propname", "staticval", "fldinst", "datafield", "pict", "objdata"}
    | {"sn", "sv", "fonttbl", "htmltag"}
)
SHAPE_TEXTS = {
    "wzDescription": DESCRIPTIONS,
    "gtextUNICODE": TEXT_BOX,  # WordArt
    "wzTooltip": PROMPTS,
    "pibName": PartKind.LINKS,  # a linked picture
}
# Marked as optional, like the groups that are skipped, but they hold some of the above.
ENTERED = frozenset(
    {"shpinst", "shppict", "picprop", "userprops", "do", "ud", "nesttableprops"}
    | {"formfield", "hl", "mailmerge"}
)
# These belong to no run of text, so they are in the document's code page whatever the font.
FONTLESS = frozenset(
    {*PROPERTY_LABELS, *ASIDES, "propname", "staticval", "sv", "docvar", "atnauthor", "htmltag"}
)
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
# By a font's character set. With any other, such as 1 for the default, the document's holds.
FONT_CODE_PAGES = {
    0: 1252,
    77: 10000,
    78: 10001,
    79: 10003,
    80: 10008,
    81: 10002,
    83: 10005,
    84: 10004,
    85: 10006,
    86: 10081,
    87: 10021,
    88: 10029,
    89: 10007,
    128: 932,
    129: 949,
    130: 1361,
    134: 936,
    136: 950,
    161: 1253,
    162: 1254,
    163: 1258,
    177: 1255,
    178: 1256,
    179: 1256,
    180: 1256,
    181: 1255,
    186: 1257,
    204: 1251,
    222: 874,
    238: 1250,
    254: 437,
    255: 850,
}
