def ledger(*lines: str) -> str:
    return "".join(f"{line}\r\n" for line in ("#FLAGGA 0", "#FORMAT PC8", *lines))


def sample(text: str) -> bytes:
    quoted = text.replace('"', '\\"')
    rows = "#TRANS 4010 {} 450.00", "#TRANS 1930 {} -450.00"
    return ledger(f'#VER A 1 20240325 "{quoted}"', "{", *rows, "}").encode("cp437", "replace")
