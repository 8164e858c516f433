"""A file in a language that we do not know is never clean; one in no language is not foreign."""

import base64
import hashlib
import inspect
from pathlib import Path

import pytest

from dbs.lexicons import ADDED_LANGUAGES
from scanner import find, inspect_file, scan
from scanner.reading.language_check import UNKNOWN_LANGUAGE
from tests.files import zip_file
from tests.scanner.drives import write
from tests.scanner.samples import CARD

ADDED = {language.code for language in ADDED_LANGUAGES}
READ = {
    "de": "Sehr geehrter Herr Kranich,\nIhr Antrag ist eingegangen und wird bald bearbeitet.",
    "de capitals": "BITTE SENDEN SIE UNS DIE UNTERLAGEN BIS MONTAG ZURÜCK",
    "fr": "Madame, nous avons bien reçu votre demande et vous répondrons bientôt.",
    "es": "Estimada señora, hemos recibido su solicitud y le responderemos pronto.",
    "sk": "Vážená pani, vašu žiadosť sme dostali a čoskoro sa vám ozveme, ak bude treba.",
}
FOREIGN = {
    "it capitals": "VI PREGHIAMO DI INVIARE I DOCUMENTI ENTRO LUNEDÌ DELLA PROSSIMA SETTIMANA",
    "it": "Gentile signora, abbiamo ricevuto la sua domanda e le risponderemo presto.",
    "pl": "Szanowna Pani, otrzymaliśmy wniosek i wkrótce się z Panią skontaktujemy.",
    "fi": "Hyvä asiakas, olemme saaneet hakemuksesi ja vastaamme siihen mahdollisimman pian.",
    "ru": "Уважаемая госпожа, мы получили ваше заявление.",
    "el": "Λάβαμε την αίτησή σας και θα απαντήσουμε σύντομα.",
    "zh": "我们已经收到您的申请，很快会答复。",
    "ar": "لقد استلمنا طلبك وسنرد عليه قريبا",
    "th": "เราได้รับคำขอของคุณแล้ว",
    "da": "Kære kunde, vi har modtaget din ansøgning og vender tilbage, når den er behandlet.",
    "no": "Kjære kunde, vi har mottatt søknaden din og tar kontakt når den er behandlet.",
    "af": "Geagte kliënt, ons het u aansoek ontvang en sal so gou as moontlik vir u skryf.",
    "pt": "Prezada senhora, recebemos o seu pedido e não tardaremos a enviar uma resposta.",
    "ca": "Benvolguda senyora, hem rebut els documents i també li respondrem aquest dilluns.",
    "et": "Lugupeetud klient, oleme teie avalduse kätte saanud ning vastame sellele esimesel "
    "võimalusel kirjalikult, kuid mitte hiljem kui järgmisel nädalal.",
}
ENGLISH = "We have received the order and will send the goods on Monday.\n"
NOT_FOREIGN = {
    "tiny": "ok",
    "cs": "Dekujeme, zbozi posleme v pondeli a fakturu prilozime.",
    "nl": "Bedankt, tot maandag.",
    "sv": "Tack, vi ses på måndag.",
    "a quotation": ENGLISH * 4 + FOREIGN["pl"],
    "medicines": "metformin, ramipril, pantoprazol, citalopram and levothyroxin daily",
    "a formula": "α = β + γ · δ / ε",
    "code": inspect.getsource(hashlib),
    "log": "".join(
        f"03:0{n} srv sshd[{n}]: pam_unix uid={n} tty=ssh ruser= rhost=\n" for n in range(9)
    ),
    "numbers": "id,qty,amt\n" + "".join(f"{n},{n * 7},{n * 1.5}\n" for n in range(50)),
    "hashes": "\n".join(hashlib.sha256(bytes([n])).hexdigest() for n in range(50)),
    "names": "Jürgen Weiß\nFrançois de la Tour\nMałgorzata Wójcik\nJosé dos Santos\nAino Mäkelä\n",
    "filler": "Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod tempor "
    "incididunt ut labore et dolore magna aliqua. Ut enim ad minim veniam, quis nostrud.",
}


def inspected(drive, content, name="a.txt"):
    write(drive, {name: content})
    return inspect_file(drive / name)


@pytest.mark.parametrize("language", FOREIGN)
def test_a_short_letter_in_another_language_has_no_level(drive, language):
    found = inspected(drive, FOREIGN[language])
    assert (found.status, found.reason) == ("partial", UNKNOWN_LANGUAGE)
    code = language[:2] if language[:2] in ADDED else None
    assert (found.level, found.language) == (None, code)


@pytest.mark.parametrize("language", READ)
def test_a_short_letter_in_a_language_that_the_tagger_lists_is_read_in_full(drive, language):
    found = inspected(drive, READ[language])
    assert (found.status, found.language) == ("scanned", language[:2])
    assert found.level in ("none", "low")


@pytest.mark.parametrize("language", READ)
def test_so_is_a_mail_under_its_english_headers(drive, language):
    assert inspected(drive, mail(READ[language]), "a.eml").status == "scanned"


@pytest.mark.parametrize("sort", NOT_FOREIGN)
def test_other_files_are_read_in_full(drive, sort):
    assert inspected(drive, NOT_FOREIGN[sort]).status == "scanned"


def test_what_is_found_in_it_still_flags_it(drive):
    found = inspected(drive, f"{FOREIGN['it']} {CARD}")
    assert (found.status, found.level) == ("partial", "high")


@pytest.mark.parametrize(("own", "foreign", "status"), [(20, 60, "partial"), (60, 20, "scanned")])
def test_the_whole_file_is_judged(drive, monkeypatch, own, foreign, status):
    monkeypatch.setattr("matchers.windows.WINDOW_CHARACTERS", 1)
    text = ENGLISH * own * 15 + f"{FOREIGN['pl']}\n" * foreign * 15
    assert inspected(drive, text).status == status


def test_a_foreign_member_is_a_gap_among_others(drive):
    members = {"notes.txt": ENGLISH * 20, "letter.txt": FOREIGN["it"] * 3, "list.txt": ENGLISH}
    found = inspected(drive, zip_file(members), "a.zip")
    assert (found.reason, found.language) == (f"{UNKNOWN_LANGUAGE} (at letter.txt)", "en")


def mail(body, subject="Re: 114"):
    relays = "".join(
        f"Received: from mx{n}.example.org by the mail server with ESMTP for the user\n"
        for n in range(8)
    )
    return (
        f"{relays}From: Front Office <office@example.org>\nTo: Sales Team <sales@example.org>\n"
        f"Subject: {subject}\nDate: Mon, 1 Jan 2024 10:00:00 +0100\n"
        f"Content-Type: text/plain; charset=utf-8\n\n{body}"
    )


@pytest.mark.parametrize(
    ("name", "content", "status"),
    [
        ("a.eml", mail(FOREIGN["it"]), "partial"),
        ("a.eml", mail("", subject=FOREIGN["ru"]), "partial"),
        ("a.eml", mail(ENGLISH, subject="Заказ номер сто"), "scanned"),
        ("a.txt", base64.b64encode(FOREIGN["it"].encode() * 3).decode(), "partial"),
        ("a.txt", base64.b64encode(ENGLISH.encode() * 3).decode(), "scanned"),
    ],
    ids=["body", "subject", "english body", "base64", "english base64"],
)
def test_headers_and_encodings_hide_no_language(drive, name, content, status):
    assert inspected(drive, content, name).status == status


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ("Name;Geburtsdatum;Gehalt", "scanned"),
        ("Nom et prénom;Date de naissance;Salaire", "scanned"),
        ("Imię i nazwisko;Data urodzenia;Wynagrodzenie", "partial"),
        ("Фамилия;Дата рождения;Оклад", "partial"),
        ("姓名;出生日期;工资", "partial"),
        ("Name;Start date;Hours", "scanned"),
        ("Jméno a příjmení;Datum nástupu;Hodiny", "scanned"),
        ("Voornaam en achternaam;Afdeling;Uren", "scanned"),
        ("Förnamn och efternamn;Avdelning;Timmar", "scanned"),
        ("name;num;amt", "scanned"),
    ],
)
def test_a_table_is_in_the_language_of_its_headers(drive, headers, status):
    names = ("Uwe Kranich", "Petra Amsel", "Karin Dohle", "Jens Reiher")
    rows = "".join(f"{name};0{n}.03.1980;{n}100\n" for n, name in enumerate(names, 1))
    assert inspected(drive, f"{headers}\n{rows}", "a.csv").status == status


def test_find_and_the_exit_status_own_up_to_it(drive, settings, ask):
    write(drive, {"it.txt": FOREIGN["it"], "en.txt": ENGLISH})
    scan(drive, settings)
    unsearched = find("Eva Malá", settings, list_not_searched=True).not_searched_files
    assert {Path(path).name: why for path, why in unsearched.items()} == {"it.txt": "partly_read"}
    assert ask("scan", drive, "--fail-on", "unread")[0] == 1


LABELS = {
    "da": ("Navn", "Fødselsdato", "Bopæl", "Månedsløn"),
    "de": ("Name", "Geburtsdatum", "Wohnanschrift", "Gehalt"),
    "es": ("Nombre", "Fecha de nacimiento", "Domicilio", "Sueldo"),
    "fi": ("Nimi", "Syntymäaika", "Kotiosoite", "Palkka"),
    "fr": ("Nom", "Date de naissance", "Domicile", "Salaire"),
    "it": ("Nominativo", "Data di nascita", "Residenza", "Stipendio"),
    "no": ("Navn", "Fødselsdato", "Bostedsadresse", "Månedslønn"),
    "pl": ("Imię i nazwisko", "Data urodzenia", "Adres zamieszkania", "Wynagrodzenie"),
    "pt": ("Nome", "Data de nascimento", "Morada", "Salário"),
    "sk": ("Meno a priezvisko", "Dátum narodenia", "Bydlisko", "Mzda"),
}
PEOPLE = ("Martin Kranich", "Petra Amsel", "Karin Dohle", "Daniel Reiher")


@pytest.mark.parametrize("code", LABELS)
@pytest.mark.parametrize("column", [1, 2, 3], ids=["birth", "home", "pay"])
def test_a_column_under_an_added_languages_label_flags_a_table(drive, code, column):
    rows = [
        (name, f"0{n}.03.198{n}", f"Lindegatan {n}7, 41{n} 20 Lund", f"3{n}50")
        for n, name in enumerate(PEOPLE, 1)
    ]
    table = "".join(f"{row[0]};{row[column]}\n" for row in (LABELS[code], *rows))
    found = inspected(drive, table, "a.csv")
    assert found.level in ("medium", "high")
    assert found.status == ("scanned" if code in READ else "partial")


@pytest.mark.parametrize("code", LABELS)
def test_a_table_and_a_form_are_in_the_language_of_their_labels(drive, code):
    values = (PEOPLE[0], "04.03.1981", "Lindegatan 17, 412 20 Lund", "3150")
    table = "".join(";".join(row) + "\n" for row in (LABELS[code], values, values))
    assert inspected(drive, table, "a.csv").language == code
    form = "".join(f"{label}: {value}\n" for label, value in zip(LABELS[code], values, strict=True))
    assert inspected(drive, form).level in ("medium", "high")
