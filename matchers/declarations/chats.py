"""Chats that are saved as text: when each message was sent, and by whom."""

from matchers.conditions import Inside
from matchers.pattern import Pattern

_STAMP = (
    r"\[?(?:\d{1,4}[-./] ?\d\d?[-./] ?\d{1,4},? )?"
    r"\d\d?[:.]\d\d(?:[:.]\d\d)?(?: ?[AaPp]\.? ?[Mm]\.?)?(?:\]| -)?"
)
_LOG_LEVELS = frozenset({"debug", "error", "info", "notice", "trace", "warn", "warning"})

# It dates the message, not what the message tells of.
TIME_SENT = Inside(Pattern("time_sent", rf"(?m)^({_STAMP}) [^\n:<]{{0,40}}(?:: |<)"))
# WhatsApp shows the number of whoever is not a contact, and IRC a nickname.
NAMELESS_SENDER = Inside(
    Pattern(
        "nameless_sender",
        rf"(?m)^{_STAMP} +(?:(\+\d[\d ()-]{{6,20}}): |<[ @+]?([A-Za-z][\w.-]{{1,30}})> )",
        lambda sender: sender.lower() not in _LOG_LEVELS,
    )
)
