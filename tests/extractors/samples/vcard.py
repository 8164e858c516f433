def sample(text: str) -> bytes:
    note = text.replace("\n", "\\n")
    return f"BEGIN:VCARD\r\nVERSION:3.0\r\nFN:Reception\r\nNOTE:{note}\r\nEND:VCARD\r\n".encode()
