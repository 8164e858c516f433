"""Keys, tags and a card's properties are evidence, as a table's headers are."""

import json

from scanner import scan

PERSON = {"fullName": "Åsa Öberg", "dateOfBirth": "1984-03-09"}
PARTY = """<{0}><Party><PostalAddress><StreetName>{1}</StreetName><CityName>Malmö</CityName>
<PostalZone>211 34</PostalZone></PostalAddress><PartyLegalEntity>
<RegistrationName>{2}</RegistrationName></PartyLegalEntity>
<Contact><Name>{3}</Name></Contact></Party></{0}>"""
INVOICE = (
    PARTY.format("AccountingSupplierParty", "Storgatan 12", "Nordpapper AB", "Åsa Öberg")
    + PARTY.format("AccountingCustomerParty", "Hamngatan 3", "Skånetryck AB", "Björn Lindström")
    + "<PaymentMeans><PaymentMeansCode>30</PaymentMeansCode><PayeeFinancialAccount>"
    "<IBANID>SE4550000000058398257466</IBANID></PayeeFinancialAccount></PaymentMeans>"
)
CARD = "BEGIN:VCARD\nFN:Åsa Öberg\n{}:;;Storgatan 12;Malmö;;211 34;\nEND:VCARD\n"
FILES = {
    "person.json": (json.dumps(PERSON), "medium"),
    "bsn.xml": ("<Persoon><Naam>Zo&#235; de Vries</Naam><BSN>111222333</BSN></Persoon>", "high"),
    "order.xml": ("<Order><OrderNumber>111222333</OrderNumber></Order>", "none"),
    "invoice.xml": (f"<Invoice>{INVOICE}</Invoice>", "low"),
    "home.vcf": (CARD.format("ADR;TYPE=HOME"), "medium"),
    "work.vcf": (CARD.format("ORG:Nordpapper AB\nADR;TYPE=WORK"), "low"),
}


def test_records_get_the_level_of_what_they_hold(drive, settings, levels):
    for name, (text, _) in FILES.items():
        (drive / name).write_text(text, "utf-8")
    scan([drive], settings)
    assert levels() == {name: level for name, (_, level) in FILES.items()}
