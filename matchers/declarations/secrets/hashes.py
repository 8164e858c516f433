"""Password hashes. One is a credential beside its account, and alone only an illustration."""

from matchers.conditions import After, Before, Inside, InTable, Is, Opens, Sharing
from matchers.declarations.secrets.passwords import ACCOUNT_NAME, LABEL
from matchers.declarations.secrets.tokens import NEAR_GIBBERISH
from matchers.declarations.secrets.values import is_varied
from matchers.declarations.shorthand import ATTACHED, NEW_LINE, SIGN, by_pattern, near
from matchers.pattern import Pattern

HASH = Pattern(
    "password_hash",
    # The crypt family, from $1$ to $argon2id$; Django; Werkzeug; LDAP; PostgreSQL; MySQL.
    r"\$(?:[15-9yPHS]|2[abxy]?|gy|apr1|sha1|md5|argon2(?:id|[id])|scrypt|pbkdf2[\w-]*|DCC2|krb5\w+)"
    r"\$(?:[\w=,#*@.+/-]+\$+){0,6}[\w./+]{20,}=*"
    r"|\b(?:pbkdf2[_:]|scrypt[$:]|bcrypt(?:_sha256)?\$|argon2\$|SCRAM-SHA-256\$|sha1\$)"
    r"[\w$:=,./+]{30,}"
    r"|\{(?i:S?SHA\d*|S?MD5|CRYPT|PBKDF2[\w-]*|ARGON2|BCRYPT)\}[\w$./+]{13,}=*"
    r"|\bmd5[0-9a-f]{32}\b|\*[0-9A-F]{40}\b",
    lambda value: is_varied(value[-20:].replace("$", "")),
)

_AFTER_NAME = After(Is(":") & ATTACHED & After(~SIGN | Is("$")), 3, ~Is("!")) & ATTACHED
_IN_ROW = InTable() | After(Is(", ; |") & After(~NEW_LINE), 2, NEW_LINE) | Sharing("line", Is("@"))
_IN_RECORD = near(Inside(ACCOUNT_NAME) & Before(Is(": ="), 2), 30) | After(LABEL, 7, NEW_LINE)

BESIDE_ACCOUNT = by_pattern(
    "SECRET",
    "password_hash",
    HASH,
    NEAR_GIBBERISH & Opens(HASH) & (_AFTER_NAME | _IN_ROW | _IN_RECORD),
)
