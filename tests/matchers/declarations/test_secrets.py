"""Passwords, keys and tokens. In each case the value to be found stands in ⟦brackets⟧."""

import re

import pytest

import scanner

MARKED = re.compile("⟦(.*?)⟧", re.DOTALL)
RANDOM = "q7Lm2xV9cRt4B6zd" + "K3wp8HsN5yfJ1gAe" + "U0ob"
KEY_BODY = f"{RANDOM}+{RANDOM[::-1]}"
BEGIN, END = (f"-----{edge} RSA " + "PRIVATE KEY-----" for edge in ("BEGIN", "END"))
SECRETS = {
    "password": [
        "The password is ⟦Maple!Door42⟧.",
        "Your temporary password has been reset to ⟦Maple42!⟧ until Monday.",
        "Log in with password ⟦maple-door-42⟧ and change it.",
        'The password for the archive is "⟦marzipanfox⟧".',
        "**Password:** ⟦$maple42⟧",
        "Password:\n⟦Maple42door⟧\nRegards",
        "Passphrase: ⟦correct-horse-battery-maple⟧",
        "Username: jsmith\nPassword: ⟦sunshine⟧",
        "The PIN for the fuel card is ⟦4821⟧.",
        "PIN ⟦4821⟧",
        "Login / heslo: jnovak / ⟦Jaro2024!⟧",
        "heslo: ⟦Žirafa2024⟧",
        "Heslo k wifi je ⟦Sklad.2024⟧, nikomu ho neříkej.",
        "Heslo do účetnictví: ⟦Ucto#77x⟧",
        "Het wachtwoord voor de VPN is ⟦Zomer2024!⟧",
        "Wachtwoord (beheer): ⟦Fiets@Brug⟧",
        "Als wachtwoord heb ik ⟦Roei#Boot31⟧ gekozen.",
        "De pincode is ⟦739104⟧.",
        "Lösenordet till servern är ⟦Älg#Skog9⟧.",
        "Lösenord\t⟦Sommar2024⟧",
        "DB_PASSWORD=⟦sunshine⟧",
        "export SMTP_PASS='⟦Maple42door⟧'",
        'smtpPassword = "⟦Maple42door⟧"',
        '{"user": "app", "password": "⟦Maple42door⟧", "port": 5432}',
        "<dbPassword>⟦Maple42door⟧</dbPassword>",
        '<add key="MailPassword" value="⟦Maple42door⟧" />',
        "Server=db;User Id=app;Pwd=⟦Maple42door⟧;Encrypt=true",
        "postgresql://app:⟦Maple42door⟧@db.invalid/shop",
        "System;Login;Password\nmail;ann;⟦Maple42⟧\nshop;bob;⟦Door77!⟧\nwiki;eve;⟦sunshine⟧",
        "site,username,password\nmail,ann,⟦lighthouse⟧\nshop,ann,⟦Bramble⟧\nwiki,ann,⟦red_kite⟧",
        "E-mail;Heslo;Pozn\neva@posta.example;⟦slunicko⟧;a\nota@posta.example;⟦kolo1⟧;b",
        "Device\tPassword\tRoom\nrouter\t⟦bluekettle⟧\tcellar\nprinter\tunchanged\thall",
        "INSERT INTO users (login, password) VALUES ('ann', '⟦lighthouse⟧');",
    ],
    "token": [
        f"SERVICE_TOKEN=⟦{RANDOM}⟧",
        f'{{"apiKey": "⟦{RANDOM}⟧"}}',
        f"Authorization: Bearer ⟦{RANDOM}⟧",
    ],
    "private_key": [
        f"⟦{BEGIN}\n{KEY_BODY}\n{KEY_BODY}\nQw==\n{END}⟧",
        f'{{"private_key": "⟦{BEGIN}\\n{KEY_BODY}\\n{END}⟧\\n"}}',
    ],
    "aws_key": [f"Use ⟦AKIA{RANDOM[:16].upper()}⟧ for the backups."],
    "github_token": [f"⟦ghp_{RANDOM}⟧"],
    "slack_token": [f"token: ⟦xoxb-4829137-{RANDOM}⟧"],
    "stripe_key": [f"⟦sk_live_{RANDOM}⟧"],
    "jwt": [f"⟦eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM}⟧"],
}
HARMLESS = [
    "The password must be 12 characters long.",
    "The password is incorrect!",
    "The password is case-sensitive and 12-character.",
    "Your password for Office365 expires soon.",
    "Password reset ticket: INC0048213",
    "Password manager: 1Password",
    "Password: required",
    "Username: jsmith\nPassword: unchanged",
    "Password: ********",
    "Password: <password>",
    "Password: changeme123",
    "Password:\nRoom 12b",
    "Passwords 2024",
    "Heslo musí mít alespoň 12 znaků.",
    "Heslo do Office365 si změňte.",
    "Naše heslo je kvalita.",
    "Heslo: ________",
    "Het wachtwoord is verlopen.",
    "Uitkering WW: 1250",
    "mysql://<user>:<password>@db-host2",
    "`registry_password` requires `registry_user`",
    "Wachtwoord: xxxxxxxx",
    "Lösenordet är personligt och ska bytas var 90:e dag.",
    "DB_PASSWORD=${DB_PASSWORD}",
    "DB_PASSWORD=$SECRET_1",
    "PASSWORD_MIN_LENGTH=1024",
    'password = os.environ["DB_PASSWORD"]',
    "password = read_line(1)",
    "password = user_input",
    "connect(user=user, password=password)",
    "def log_in(password: str) -> None:",
    '{"password": "Wachtwoord"}',
    '<input type="password" id="field12">',
    "postgresql://user:password@db.invalid/shop",
    "User\tPassword changed\tState\nann01\t2024-03-12\topen",
    "User;Password;Team\nann;expired;a\nbob;same;b\neve;ask the desk;c\nota;********;d",
    "User;Password;Team\nann;locked;a\nbob;locked;b\neve;locked;c\nota;None;d",
    "Plan;Password;Price\nbasic;Supported;4\nplus;Included;9",
    "INSERT INTO users (login, password) VALUES (:login, :password), (?, NULL);",
    "INSERT INTO users (login, password) VALUES (new_login, crypt(new_value, @salted));",
    "Meeting ID: 482 913 736 501\nPasscode: aB3dE9",
    "Each token is mapped to 1024 dimensions; the next token: word2vec.",
    f'{{"nextPageToken": "{RANDOM}"}}',
    f"https://news.invalid/unsubscribe?token={RANDOM}",
    "AKIA" + "IOSFODNN7EXAMPLE",
    "ghp_" + "x" * 36,
    f"The file starts with {BEGIN} and is kept safe.",
]


def found(text: str) -> list[tuple[str, str]]:
    entities = scanner.find_entities(text)
    return [(entity.kind, entity.text) for entity in entities if entity.label == "SECRET"]


@pytest.mark.parametrize(
    ("kind", "case"), [(kind, case) for kind, cases in SECRETS.items() for case in cases]
)
def test_only_the_value_is_found(kind: str, case: str) -> None:
    assert found(MARKED.sub(r"\1", case)) == [(kind, value) for value in MARKED.findall(case)]


@pytest.mark.parametrize("text", HARMLESS)
def test_advice_placeholders_and_code_are_no_secrets(text: str) -> None:
    assert found(text) == []
