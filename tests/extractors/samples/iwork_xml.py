NAMESPACES = " ".join(
    f'xmlns:{prefix}="http://developer.apple.com/namespaces/{prefix}"'
    for prefix in ("sfa", "sf", "sl", "ls", "key")
)


def iwork_xml(root: str, content: str) -> bytes:
    return f'<?xml version="1.0"?>\n<{root} {NAMESPACES}>{content}</{root}>'.encode()


def sample(text: str) -> bytes:
    return iwork_xml("sl:document", f"<sf:text-body><sf:p>{text}</sf:p></sf:text-body>")
