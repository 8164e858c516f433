"""Takes out of a part's XML all that cannot be cleaned, in such a way that it still opens."""

import re
from collections.abc import Container
from functools import lru_cache

from extractors.xml import Element, attribute, local_name

_STANDARD = r"http://(schemas\.openxmlformats\.org|purl\.oclc\.org/ooxml)/"
_KNOWN_NAMESPACE = re.compile(
    rf"|{_STANDARD}(wordprocessingml|spreadsheetml|drawingml|officeDocument|package)/.*"
    rf"|{_STANDARD}markup-compatibility/2006"
    r"|http://schemas\.microsoft\.com/office/(excel/2006/main"
    r"|word/201[02]/word(ml|processing(Shape|Group|Canvas))"
    r"|spreadsheetml/(2009/9/main|2018/threadedcomments))"
    r"|urn:schemas-microsoft-com:(vml|office:(office|word|excel))"
    r"|http://purl\.org/dc/elements/1\.1/|http://www\.w3\.org/XML/1998/namespace"
)
_RELATIONS = re.compile(rf"\{{{_STANDARD}officeDocument/(2006/)?relationships\}}|.*\}}relid$")

# Packed data, second copies of text, and traces of people and machines.
_REPORTED = {
    **dict.fromkeys(("object", "oleObjects", "binData", "ink"), "an embedded object"),
    **dict.fromkeys(("documentProtection", "writeProtection"), "a password"),
    **dict.fromkeys(("workbookProtection", "fileSharing", "protectedRanges"), "a password"),
    "mailMerge": "a link to a database",
    "docVars": "custom data",
    "scenarios": "custom data",
}
_REMOVED = frozenset(
    {
        *_REPORTED,
        *("fldData", "dataBinding", "smartTagPr", "customXmlPr", "smartTagType", "placeholder"),
        *("attachedSchema", "schemaLibrary", "rsids", "docId", "permStart", "permEnd", "divId"),
        *("lvlPicBulletId", "numPicBullet", "signatureline", "lastPrinted", "rPh", "mentions"),
        *("customWorkbookViews", "customSheetViews", "pivotCaches", "externalReferences"),
        *("pivotSource", "controls", "customProperties", "webPublishItems", "webPublishObjects"),
        *("dataConsolidate", "smartTags", "xmlColumnPr", "entryMacro", "exitMacro", "FmlaMacro"),
        *("FmlaLink", "FmlaRange", "FmlaTxbx", "FmlaPict", "blob", "oblob", "stream", "storage"),
    }
)
_REMOVED_ATTRIBUTES = frozenset(
    {
        *("gfxdata", "equationxml", "date", "dT", "initials", "userId", "providerId", "href"),
        *("src", "althref", "codeName", "macro", "textlink", "cm", "vm", "connectionId"),
        *("tableType", "queryTableFieldId", "uniqueName", "linkTarget"),
        *("password", "algorithmName", "hashValue", "saltValue", "spinCount"),
    }
)
_KEPT_EXTENSIONS = ("conditionalFormattings", "dataValidations", "sparklineGroups", "id")
_FRAMES = ("drawing", "pict", "twoCellAnchor", "oneCellAnchor", "absoluteAnchor", "relSizeAnchor")
_GROUPS = ("wgp", "grpSp", "wpc")
_DRAWINGML = "{http://schemas.openxmlformats.org/drawingml/2006/main}"


def prune(root: Element, relations: Container[str]) -> list[str]:
    """Returns what was taken out that a user may miss."""
    for alternatives in reversed(list(root.iter("{*}AlternateContent"))):
        _choose(alternatives)
    unwanted, dangling = [], []
    for element in root.iterdescendants("*"):
        element.tail = None
        if not _is_wanted(element.tag, _REMOVED):
            unwanted.append(element)
        for key in element.keys():  # noqa: SIM118, as an element iterates over its children
            if not _is_wanted(key, _REMOVED_ATTRIBUTES):
                del element.attrib[key]
            elif _is_reference(key) and element.get(key) and element.get(key) not in relations:
                dangling.append((element, str(key)))
    for key in [key for key in root.attrib if not _is_wanted(key, _REMOVED_ATTRIBUTES)]:
        del root.attrib[key]
    for element, key in dangling:
        _remove_reference(element, key)
    for element in unwanted:
        remove(element)
    _remove_extensions(root)
    filled = (local_name(element) for element in unwanted if len(element) or element.attrib)
    return sorted({_REPORTED[name] for name in filled if name in _REPORTED})


def remove(element: Element) -> None:
    if (parent := element.getparent()) is not None:
        parent.remove(element)


def nearest(element: Element, *names: str) -> Element | None:
    return next(element.iterancestors(*(f"{{*}}{name}" for name in names)), None)


@lru_cache(maxsize=4096)
def _is_wanted(qualified: str, removed: frozenset[str]) -> bool:
    namespace, _, name = qualified.lstrip("{").rpartition("}")
    return name not in removed and _KNOWN_NAMESPACE.fullmatch(namespace) is not None


@lru_cache(maxsize=4096)
def _is_reference(key: str) -> bool:
    return _RELATIONS.match(key) is not None


def _choose(alternatives: Element) -> None:
    """Keep one of the versions of the same content: the first that is understood."""
    for version in alternatives:
        needed = (version.nsmap.get(name, "?") for name in version.get("Requires", "").split())
        if all(map(_KNOWN_NAMESPACE.fullmatch, needed)):
            if local_name(version) == "Choice":
                alternatives[:] = [version]
                return
            for child in list(version):
                alternatives.addprevious(child)
            break
    remove(alternatives)


def _remove_reference(element: Element, key: str) -> None:
    """Along with as much around it as makes no sense alone."""
    name, fill = local_name(element), nearest(element, "blipFill")
    if name in ("pageSetup", "hyperlink", "fill", "stroke"):
        del element.attrib[key]
    elif fill is not None and local_name(fill.getparent()) != "pic":
        fill.clear()
        fill.tag = f"{_DRAWINGML}noFill"
    elif name == "imagedata" or nearest(element, "buBlip") is not None:
        remove(element.getparent())  # type: ignore[arg-type]
    elif name == "sheet":
        _remove_sheet(element)
    elif name.startswith("hlink"):
        remove(element)
    else:
        shape = nearest(element, "pic", "graphicFrame")
        is_grouped = shape is not None and local_name(shape.getparent()) in _GROUPS
        frame = shape if is_grouped else nearest(element, *_FRAMES)
        remove(element if frame is None else frame)


def _remove_sheet(sheet: Element) -> None:
    """Names and views know a sheet by its position."""
    position = len(list(sheet.itersiblings(preceding=True)))
    for element in list(sheet.getroottree().iter("{*}definedName", "{*}workbookView")):
        for key in ("localSheetId", "activeTab", "firstSheet"):
            number = int(element.get(key, "-1"))
            if number == position and key == "localSheetId":
                remove(element)
            elif number >= position:
                element.set(key, str(max(number - 1, 0)))
    remove(sheet)


def _remove_extensions(root: Element) -> None:
    for listing in list(root.iter("{*}extLst")):
        for extension in list(listing):
            if not len(extension) or local_name(extension[0]) not in _KEPT_EXTENSIONS:
                remove(extension)
        if not len(listing):
            remove(listing)
    for data in list(root.iter("{*}graphicData")):
        if not len(data) and (frame := nearest(data, *_FRAMES)) is not None:
            remove(frame)
    for value in list(root.iter("{*}property")):
        if attribute(value, "fmtid") and not len(value):
            remove(value)
