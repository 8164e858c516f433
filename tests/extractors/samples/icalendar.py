import re


def escaped(text: str) -> str:
    return re.sub(r"[\\,;]", r"\\\g<0>", text).replace("\n", "\\n")


def calendar(*lines: str) -> str:
    lines = ("BEGIN:VCALENDAR", "BEGIN:VEVENT", *lines, "END:VEVENT", "END:VCALENDAR")
    return "".join(f"{line}\r\n" for line in lines)


def sample(text: str) -> bytes:
    return calendar(f"DESCRIPTION:{escaped(text)}").encode()
