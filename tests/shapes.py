"""The same rows of people, written in every shape that a share holds them in."""

import csv
import json
import sqlite3
from datetime import date
from html import escape
from io import BytesIO, StringIO

import openpyxl
import yaml

# The names of the fields, in several spellings and languages.
KEYS = ("given", "family", "born", "street", "postcode", "town", "email", "phone")
SPELLINGS = [
    dict(zip(KEYS, names.split(","), strict=True))
    for names in (
        "First name,Surname,Date of birth,Street,Postcode,Town,E-mail,Phone",
        "givenName,familyName,birthDate,streetAddress,postalCode,city,emailAddress,phoneNumber",
        "FNAME,LNAME,DOB,ADDR_LINE_1,ZIP,CITY,EMAIL,TEL",
        "jmeno,prijmeni,datum_narozeni,ulice,psc,obec,email,telefon",
        "Voornaam,Achternaam,Geb. datum,Straat,Postcode,Woonplaats,E-mailadres,Telefoon",
        "fornamn,efternamn,fodelsedatum,gatuadress,postnr,ort,epost,telefon",
    )
]


def rows_of(people, names):
    return [[names[key] for key in people[0]], *(list(person.values()) for person in people)]


def objects_of(people, names):
    return [{names[key]: value for key, value in person.items()} for person in people]


def nested(people, names):
    """Give each person groups, and a list, so that no table can be made of them."""
    groups = {"name": ("given", "family"), "address": ("street", "postcode", "town")}
    return [
        {
            "roles": [{"code": "a"}, {"code": "b"}],
            **{
                names[key]: value
                for key, value in person.items()
                if not any(key in keys for keys in groups.values())
            },
            **{
                group: {names[key]: person[key] for key in keys if key in person}
                for group, keys in groups.items()
            },
        }
        for person in people
    ]


def tag(name):
    return "_".join(name.replace(".", "").split())


def as_csv(people, names):
    csv.writer(text := StringIO()).writerows(rows_of(people, names))
    return text.getvalue().encode()


def as_xlsx(people, names, serial=False):
    book = openpyxl.Workbook()
    if serial:
        days = {"born": lambda iso: (date.fromisoformat(iso) - date(1899, 12, 30)).days}
        people = [{key: days.get(key, str)(value) for key, value in p.items()} for p in people]
    for row in rows_of(people, names):
        book.active.append(row)
    book.save(file := BytesIO())
    return file.getvalue()


def as_sql(people, names):
    header, *rows = rows_of(people, names)
    columns = ", ".join(f"`{name}` varchar(80)" for name in header)
    values = ",".join("(" + ",".join(f"'{cell}'" for cell in row) + ")" for row in rows)
    return f"CREATE TABLE `t1` ({columns});\nINSERT INTO `t1` VALUES {values};\n".encode()


def as_sqlite(people, names):
    header, *rows = rows_of(people, names)
    database = sqlite3.connect(":memory:")
    database.execute(f"CREATE TABLE t1 ({', '.join(f'`{name}`' for name in header)})")
    database.executemany(f"INSERT INTO t1 VALUES ({', '.join('?' * len(header))})", rows)
    content = database.serialize()
    database.close()
    return content


def as_markdown(people, names):
    header, *rows = rows_of(people, names)
    lines = [f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *rows)]
    return f"# List\n\n{''.join(lines)}".encode()


def as_aligned(people, names):
    rows = rows_of(people, names)
    widths = [max(map(len, column)) + 2 for column in zip(*rows, strict=True)]
    return "".join("".join(map(str.ljust, row, widths)) + "\n" for row in rows).encode()


def as_html(people, names):
    rows = (f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows_of(people, names))
    return f"<html><meta charset=utf-8><table>{''.join(rows)}</table></html>".encode()


def xml_of(name, value):
    if isinstance(value, list):
        return "".join(xml_of(name, each) for each in value)
    if isinstance(value, dict):
        value = "".join(xml_of(*each) for each in value.items())
    return f"<{tag(name)}>{value}</{tag(name)}>"


def as_attributes(people, names):
    rows = (
        " ".join(f'{tag(name)}="{escape(value)}"' for name, value in each.items())
        for each in objects_of(people, names)
    )
    return f"<data>{''.join(f'<row {row}/>' for row in rows)}</data>".encode()


def as_named_elements(people, names):
    rows = (
        "".join(f'<field name="{name}">{value}</field>' for name, value in each.items())
        for each in objects_of(people, names)
    )
    return f"<data>{''.join(f'<row>{row}</row>' for row in rows)}</data>".encode()


def as_pairs(people, names):
    return [
        {"fields": [{"name": name, "value": value} for name, value in each.items()]}
        for each in objects_of(people, names)
    ]


def as_attribute_rows(people, names):
    rows = [
        {"entity": str(number), "attribute": name, "value": value}
        for number, each in enumerate(objects_of(people, names))
        for name, value in each.items()
    ]
    return as_csv(rows, {key: key for key in rows[0]})


def as_fhir(people, _):
    def patient(person):
        parts = {"line": "street", "postalCode": "postcode", "city": "town"}
        return {
            "resourceType": "Patient",
            "name": [{"use": "official", "family": person["family"], "given": [person["given"]]}],
            "telecom": [
                {"system": key, "value": person[key]} for key in ("phone", "email") if key in person
            ],
            "birthDate": person.get("born"),
            "address": [{name: person[key] for name, key in parts.items() if key in person}],
        }

    return {"resourceType": "Bundle", "entry": [{"resource": patient(each)} for each in people]}


def in_json(make, **options):
    return lambda *rows: json.dumps(make(*rows), **options).encode()


def as_columns(people, names):
    header, *rows = rows_of(people, names)
    return {"columns": header, "data": rows}


SHAPES = {
    "rows.csv": as_csv,
    "rows.txt": as_csv,
    "rows.xlsx": as_xlsx,
    "serial.xlsx": lambda *rows: as_xlsx(*rows, serial=True),
    "rows.html": as_html,
    "rows.md": as_markdown,
    "aligned.txt": as_aligned,
    "dump.sql": as_sql,
    "rows.sqlite": as_sqlite,
    "flat.json": in_json(objects_of),
    "nested.json": in_json(nested, indent=1),
    "columns.json": in_json(as_columns),
    "pairs.json": in_json(as_pairs),
    "fhir.json": in_json(as_fhir),
    "keyed.json": in_json(lambda *rows: {f"k{n}": p for n, p in enumerate(objects_of(*rows))}),
    "flat.xml": lambda *rows: xml_of("export", {"rec": objects_of(*rows)}).encode(),
    "nested.xml": lambda *rows: xml_of("export", {"rec": nested(*rows)}).encode(),
    "attributes.xml": as_attributes,
    "fields.xml": as_named_elements,
    "attributes.csv": as_attribute_rows,
    "nested.yaml": lambda *rows: yaml.safe_dump(nested(*rows), allow_unicode=True).encode(),
}
