"""A message is prose that its sender says, in whatever shape the chat was saved."""

import pytest

from scanner import inspect_file

LINES = {
    "iphone": "\u200e[12/03/2024, 09:{minute:02}:11] {sender}: {text}\r\n",
    "android": "3/12/24, 9:{minute:02}\u202fAM - {sender}: {text}\n",
    "swedish": "2024-03-12 09:{minute:02} - {sender}: {text}\n",
    "czech": "12. 3. 2024 9:{minute:02} - {sender}: {text}\n",
}
NAMES = ["Helen Marsh", "Tom Okafor"]
NUMBERS = ["\u202a+44\u00a07911\u00a0123450\u202c", "\u202a+420\u00a0603\u00a0417\u00a0209\u202c"]
WORK = [
    "Morning all, is the build green yet?",
    "Yes, I pushed the fix an hour ago",
    "Can someone review the slides before lunch?",
]
SAID = {
    "Thanks, see you at lunch": "low",
    "I'm off with a migraine again": "high",
    "the wifi password is Kestrel-4471": "high",
}


def level_of(folder, line, senders, said):
    messages = enumerate([*WORK, said])
    chat = "".join(line.format(minute=at, sender=senders[at % 2], text=x) for at, x in messages)
    (folder / "chat.txt").write_bytes(chat.encode())
    return inspect_file(folder / "chat.txt").level


@pytest.mark.parametrize("senders", [NAMES, NUMBERS], ids=["names", "numbers"])
@pytest.mark.parametrize("shape", LINES)
def test_whatsapp(tmp_path, shape, senders):
    assert {said: level_of(tmp_path, LINES[shape], senders, said) for said in SAID} == SAID


@pytest.mark.parametrize("shape", LINES)
def test_the_time_of_a_message_dates_no_illness(tmp_path, shape):
    assert level_of(tmp_path, LINES[shape], NAMES, "I'll send the sick leave policy to HR") == "low"


@pytest.mark.parametrize(
    ("senders", "level"), [(["hmarsh", "tokafor92"], "high"), (["info", "WARN"], "none")]
)
def test_a_nickname_is_a_sender_but_a_log_level_is_not(tmp_path, senders, level):
    line = "[09:{minute:02}] <{sender}> {text}\n"
    assert level_of(tmp_path, line, senders, "I'm pregnant, due in March") == level
