from tests.files import eml_file

ENVELOPE = b"From office@example.org Mon Mar  4 09:00:00 2024\n"


def mbox_file(*mails: bytes) -> bytes:
    return b"".join(ENVELOPE + mail + b"\n" for mail in mails)


def sample(text: str) -> bytes:
    return mbox_file(eml_file("Hello"), eml_file(text))
