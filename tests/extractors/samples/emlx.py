import plistlib

from tests.files import eml_file


def sample(text: str) -> bytes:
    mail = eml_file(text)
    return b"%-10d\n%s%s" % (len(mail), mail, plistlib.dumps({"flags": 8}))
