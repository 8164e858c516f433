"""Passwords and PINs: after a label, under a header, or in a URL."""

from dataclasses import replace

from matchers.checks import Contains, Ends, Starts
from matchers.conditions import (
    ALWAYS,
    After,
    Before,
    Closes,
    Found,
    Frequent,
    Headed,
    InCellWith,
    InRecordWith,
    Inside,
    InTable,
    Is,
    Keyword,
    Longer,
    MostOfColumn,
    OpensCell,
    Recurs,
    Shaped,
    Spaced,
    Tagged,
    Under,
)
from matchers.declarations.fields import (
    ASSIGNS,
    QUOTE,
    after_qualified,
    ends_in_keyword,
    field_names,
    right_after,
)
from matchers.declarations.secrets.captions import IS_CAPTION
from matchers.declarations.secrets.codes import IS_PASSING_CODE
from matchers.declarations.secrets.values import (
    Reads,
    is_filled_in,
    is_identifier,
    is_memorable,
    is_password,
    is_pin,
    is_possible_password,
    is_random,
    is_strong_password,
    is_wordlike,
    is_year,
)
from matchers.declarations.shorthand import (
    ATTACHED,
    CAPITALISED,
    HAS_DIGITS,
    NEW_CELL,
    NEW_LINE,
    NEW_PARAGRAPH,
    SIGN,
    by_pattern,
    near,
)
from matchers.engine import Direction, Matcher
from matchers.pattern import Pattern

URL_PASSWORD = Pattern("url_password", r"://[^\s:/@]*:([^\s/,]{5,})@[\w\[]", is_filled_in)
HEADER = Pattern("secret_header", r"\S.*", lambda header: ends_in_keyword(header, "secret"))
# DB_PASS, JWT_SECRET and the attribute in key="Password" value="…".
SETTING = Pattern("secret_setting", r'(?i)(?:[a-z]_(?:pass|secret)|(?:password|pwd)" value)\b')
ACCOUNT_NAME = Pattern(
    "account_header", r"(?i)\b(?:user|log[io]n|account|e-?mail|uzivatel|gebruiker|anvandar)"
)
# Every invitation to a video call has a passcode, and it guards nothing of a person's.
MEETING = Pattern(
    "meeting_id",
    r"(?i)(?:meeting|webinar|vergadering|motes)s?[ -]?(?:id|number)\b|\bid schuzky|zoom\.us/",
)

_KEYWORD = Keyword("secret") | Closes(field_names("secret")) | Closes(SETTING)
LABEL = _KEYWORD & ~After(Inside(MEETING), 14) & ~(After(Is("/")) & After(Is("<"), 2))
_NEAR_LABEL = After(_KEYWORD, 14)
_TO_THE_END = ~Before(ALWAYS) | Before(NEW_LINE | NEW_CELL)
_CLOSING_TAG = Is("<") & Before(Is("/"))
_NEXT_PARAMETER = Is("&") & Before(Is("="), 2)
_BREAK = Spaced("blank") | OpensCell() | QUOTE | Is(", ; |") | _CLOSING_TAG | _NEXT_PARAMETER

_OPENS_LINE = NEW_LINE | After(QUOTE & NEW_LINE)
_DIRECT = right_after(LABEL) & (~_OPENS_LINE | After(Is(":"), 2))
_QUALIFIED = after_qualified(LABEL) & ~NEW_LINE
_LABEL_GOES_ON = ATTACHED & After(LABEL) | LABEL & Before(_BREAK | ASSIGNS)
_IN_COLUMN = Under("secret") & OpensCell()
_SECOND_OF_PAIR = After(Is("/") & Spaced("blank") & After(_DIRECT, 4))  # "login / password: a / b"
_ANNOUNCED = (_DIRECT | _QUALIFIED | _SECOND_OF_PAIR | _IN_COLUMN) & ~_LABEL_GOES_ON
IN_OWN_COLUMN = _IN_COLUMN & Headed(HEADER)

# A plain word may as well be a remark or a variable, so it must fill a place that is a password's.
_QUOTED = Starts(After(QUOTE) & ATTACHED) & Ends(Before(QUOTE & ATTACHED))
_ELEMENT = Starts(After(Is(">"))) & Ends(Before(_CLOSING_TAG))
_SETTING = Starts(ATTACHED & After(Is("=") & After(CAPITALISED))) & Ends(
    _TO_THE_END | Before(Is(";") | QUOTE)
)
_RARE = Contains(~Frequent(3.0) & ~SIGN) | Contains(Is("-"), 2)
_REMARK = Starts(Frequent(4.8) | Recurs(3) & Frequent(3.5)) & ~Contains(
    ALWAYS, 2
)  # "same", "locked"
_FORM_FIELD = Starts(After(Is(":")) & ~NEW_LINE) & Ends(_TO_THE_END)
_AFTER_USER_NAME = Starts(After(Keyword("person_code"), 12))
_AMONG_PASSWORDS = Starts(IN_OWN_COLUMN & MostOfColumn(HAS_DIGITS, share=0.4, distinct=2))
_WHOLE_VALUE = Starts(
    IN_OWN_COLUMN & Shaped("lower") & ~InCellWith(ALWAYS, 2) & ~Frequent(4.5) & ~Recurs(3)
)
_IS_NO_TRANSLATION = ~IS_CAPTION & ~Starts(After(Is("pin"), 4))  # "pin" is also a verb
_PLAIN_WORD = (
    Reads(is_wordlike)
    & ~Contains(Keyword("placeholder secret"))
    & (
        Starts(_DIRECT) & (_QUOTED | _ELEMENT | _SETTING | _FORM_FIELD & _AFTER_USER_NAME)
        | Starts(_DIRECT | _QUALIFIED) & (_FORM_FIELD | _QUOTED) & _RARE
        | _AMONG_PASSWORDS
        | _WHOLE_VALUE
    )
    & _IS_NO_TRANSLATION
)
# In a list of accounts, whatever fills a cell of the password column is one, unless it is a remark.
BESIDE_ACCOUNT = InRecordWith((Under("person_code") | Headed(ACCOUNT_NAME)) & ~Under("secret"))
_LONE_CAPTION = Starts(Shaped("capitalised") & ~MostOfColumn(ALWAYS, distinct=2))
_FILLS_OWN_CELL = (
    Starts(IN_OWN_COLUMN)
    & Ends(~Before(Under("secret") & ~SIGN & ~OpensCell(), 2))
    & Reads(is_possible_password)
    & ~Contains(Keyword("placeholder secret"))
    & (Starts(BESIDE_ACCOUNT) & ~_REMARK | _RARE & ~_LONE_CAPTION)
    & _IS_NO_TRANSLATION
)
_PIN = (
    Reads(is_pin)
    & Starts(_DIRECT | _QUALIFIED | IN_OWN_COLUMN)
    & ~Starts(After(LABEL & ~Longer(2), 7))  # "WW" and "pw" also stand before benefits and rents
    & ~IS_PASSING_CODE
    & ~(Reads(is_year) & Starts(After(LABEL)))
    & ~Ends(Before(Keyword("currency") | Shaped("digits") & ~Spaced("cell")))
    & ~Ends(Before(Is("def")))  # every Type 1 font has "/password 5839 def"
)
# A value on the line below its label has that line to itself, and one in a tag fills the element.
_STRAY = Starts(NEW_LINE & ~_IN_COLUMN) & ~Ends(_TO_THE_END) | (
    Starts(After(Is(">") & After(LABEL))) & ~_ELEMENT
)
# In "connect(password=word2)" and "user.password = word2;" the value is a variable.
_IN_CALL = After(Is("(") & ATTACHED & After(~SIGN), 40, Is(")"))
_IN_STATEMENT = Spaced("blank") & ~After(Is(";"), 40, NEW_LINE)
_VARIABLE = (
    Starts(After(Is("=")))
    & (
        Starts(_IN_CALL) & Ends(Before(Is(", )")))
        | Starts(_IN_STATEMENT) & Ends(Before(Is(";") & _TO_THE_END))
    )
    & Reads(is_identifier)
)
_WORD_GOES_ON = ~Is(". : ) ] } ?")

_DEMO_ACCOUNT = Is("tiger") & After(Is("scott"), 2)  # Oracle's, which many manuals borrow

IN_URL = by_pattern("SECRET", "password", URL_PASSWORD, ~_DEMO_ACCOUNT)
ANNOUNCED = Matcher(
    label="SECRET",
    kind="password",
    pivot=(_NEAR_LABEL | Under("secret")) & _ANNOUNCED,
    grow=_WORD_GOES_ON,
    direction=Direction.FORWARDS,
    tolerance=3,
    most=60,
    split=_BREAK,
    valid=(Reads(is_password) | _PIN | _PLAIN_WORD | _FILLS_OWN_CELL) & ~_STRAY & ~_VARIABLE,
)
MENTIONED = replace(
    ANNOUNCED,
    pivot=_NEAR_LABEL & After(LABEL, 10, NEW_LINE) & Spaced("blank") & ~NEW_LINE & ~SIGN,
    valid=Reads(is_strong_password),
)
_IN_PROSE = ~InTable() & After(Shaped("lower") & Spaced("blank")) & ~After(ASSIGNS, 2)
_ITS_SYSTEM = After(Keyword("qualifier") & After(LABEL))  # "your password for Office365"
_IS_NO_OTHER_CODE = ~IS_PASSING_CODE & ~Starts(After(Keyword("reference"), 2))
# "The safe opens with 4471", "log in with Skiff#31". With no word of access near it, the tagger
# would take any random string for a secret.
TAGGED = replace(
    ANNOUNCED,
    pivot=(
        Tagged("SECRET", 0.5) & After(Keyword("access"), 12, NEW_PARAGRAPH)
        | Tagged("SECRET", 0.85) & near(Keyword("access") | LABEL, 30) & _IN_PROSE & ~_ITS_SYSTEM
    )
    & ~SIGN
    & ~After(Inside(MEETING), 14)
    & (_BREAK | After(_BREAK & SIGN)),
    valid=(Reads(is_memorable) | Reads(is_pin) & Starts(Tagged("SECRET", 0.95)))
    & _IS_NO_OTHER_CODE,
)
# "And for the database?" is answered with the bare value, some lines after the word "password".
_TALK_OF_ACCESS = near(Keyword("access") | LABEL | Found("SECRET"), 60)
_IS_SAID = (
    After(Shaped("lower") & Spaced("blank"))
    | After(Is(":") & After(Shaped("lower") & Spaced("blank") | Tagged("PERSON")))
    | After(Keyword("copula"))
)
_TAKEN_FOR_A_CODE = Tagged("CODE") & After(Is("token") & Spaced("blank"), 12, NEW_LINE | Is("."))
IN_CONVERSATION = replace(
    ANNOUNCED,
    pivot=(Tagged("SECRET", 0.75) | _TAKEN_FOR_A_CODE)
    & _TALK_OF_ACCESS
    & _IS_SAID
    & Spaced("blank")
    & ~(SIGN | NEW_LINE | InTable() | _ITS_SYSTEM | After(Inside(MEETING), 14)),
    valid=(
        Starts(Tagged("SECRET", 0.75)) & Reads(is_memorable)
        | Starts(Tagged("SECRET", 0.95)) & Reads(is_password)
        | Starts(_TAKEN_FOR_A_CODE) & Contains(Longer(19)) & Reads(is_random)
    )
    & _IS_NO_OTHER_CODE,
)
