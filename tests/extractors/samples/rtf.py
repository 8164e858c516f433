from array import array


def escaped(text: str) -> str:
    units = array("h", text.encode("utf-16-le"))
    return "".join(chr(unit) if 32 <= unit < 92 else f"\\u{unit}?" for unit in units)


def rtf_file(markup: str) -> bytes:
    fonts = r"{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset238 Arial CE;}{\f2\fcharset128 Mincho;}}"
    return rf"{{\rtf1\ansi\ansicpg1252\deff0{fonts}{markup}}}".encode("latin-1")


def sample(text: str) -> bytes:
    return rtf_file("".join(f"{escaped(line)}\\par\n" for line in text.splitlines()))
