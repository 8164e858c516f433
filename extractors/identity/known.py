"""The signatures by which the formats that have a reader are known."""

ENCRYPTED_OOXML = "ooxml"

MAGIC_NUMBERS = (
    ("zip", rb"PK(?:\x03\x04|\x05\x06|\x07\x08)"),
    ("ole", rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"),
    ("tar", rb".{257}ustar(?:\0| {2}\0)"),
    ("dicom", rb".{128}DICM\x02\0"),
    ("dicom", rb"\x08\0[\0\x05\x08\x16]\0(?:UL|CS|UI|[\x02-\x40]\0\0\0)"),  # no preamble
    ("dicom", rb"\0\x08\0[\0\x05\x08\x16](?:UL|CS|UI)\0"),  # and big-endian
    ("pdf", rb"%PDF-"),
    ("postscript", rb"%!PS"),
    ("rtf", rb"\{\\rtf"),
    ("iwork_xml", rb"<\?xml[^>]*>\s*<(?:sl:document|ls:document|key:presentation) xmlns"),
    ("onenote", rb"\xe4\x52\x5c\x7b\x8c\xd8\xa7\x4d"),
    ("gzip", rb"\x1f\x8b\x08[\0-\x1f].{4}[\0\2\4]"),
    ("bz2", rb"BZh[1-9](?:1AY&SY|\x17rE8P)"),
    ("xz", rb"\xfd7zXZ\0"),
    ("7z", rb"7z\xbc\xaf\x27\x1c"),
    ("rar", rb"Rar!\x1a\x07"),
    ("sqlite", rb"SQLite format 3\0"),
    ("sqlite log", rb"\x37\x7f\x06[\x82\x83]"),
    ("parquet", rb"PAR1\x15|PARE[^\0]{0,3}\0"),  # the second is encrypted
    ("pst", rb"!BDN"),
    ("tnef", rb"\x78\x9f\x3e\x22"),
    ("access", rb"\0\x01\0\0Standard (?:Jet|ACE) DB\0"),
    ("spss", rb"\$FL[23].{60}\0{0,3}[\x02\x03]|.{40}ASCII SPSS PORT FILE"),
    ("stata", rb"<stata_dta><header>"),
    # Before Stata 13: the release, the byte order, the kind of file, and at last the time.
    ("stata", rb"[i-s][\x01\x02]\x01.{88}(?:[ \d]\d \w{3} \d{4} |\0{4})"),
    ("sas", rb"\0{12}\xc2\xea\x81\x60\xb3\x14\x11\xcf\xbd\x92\x08\0"),
    ("sas", rb"HEADER RECORD\*{7}LIB(?:RARY|V8  ) HEADER RECORD!"),  # a transport file
    ("appledouble", rb"\0\x05\x16[\0\x07]"),  # or AppleSingle, which holds the data too
    ("emf", rb".{40} EMF\0\0\x01\0"),
    ("wmf", rb"\xd7\xcd\xc6\x9a|\x01\0\x09\0\0\x03"),
    # A private key: a sequence, a version, and then PKCS #8's algorithm, RSA's modulus or EC's key.
    (
        "der",
        rb"\x30(?:\x82..|\x81.|[\x2e-\x7f])\x02\x01[\0\x01]"
        rb"(?:\x30.\x06|\x02[\x41\x81\x82]|\x04[\x20\x30\x42])",
    ),
)
# Files that a ZIP or OLE container of each format holds, and the media types that a ZIP declares.
ZIP_LANDMARKS = {
    "xl/workbook.bin": "xlsb",
    "visio/document.xml": "vsdx",
    "export.attributes": "1pux",
}
OLE_LANDMARKS = {
    "EncryptedPackage": ENCRYPTED_OOXML,
    "WordDocument": "doc",
    "Workbook": "xls",
    "Book": "xls",
    "PowerPoint Document": "ppt",
    "__properties_version1.0": "msg",
}
DECLARED_TYPES = {
    b"application/epub+zip": "epub",
    b"application/vnd.oasis.opendocument.text": "odt",
    b"application/vnd.oasis.opendocument.spreadsheet": "ods",
    b"application/vnd.oasis.opendocument.presentation": "odp",
    b"application/vnd.oasis.opendocument.": "odf",
    b"application/vnd.sun.xml.": "odf",
}
