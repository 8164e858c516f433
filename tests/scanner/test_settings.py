import pytest

from scanner import UsageError, find_entities, inspect_file, load_settings, scan


@pytest.fixture
def stated(tmp_path):
    def load(text, **overrides):
        (tmp_path / "settings.toml").write_text(text, "utf-8")
        return load_settings(tmp_path / "settings.toml", **overrides)

    return load


def of_kind(kind, text, settings):
    return [
        (entity.label, entity.text)
        for entity in find_entities(text, settings)
        if entity.kind == kind
    ]


@pytest.mark.parametrize(
    ("separator", "encoding"), [(",", "utf-8"), (";", "cp1250"), ("\t", "utf-16")]
)
def test_a_list_from_a_csv_file_finds_its_people_in_any_form(tmp_path, stated, separator, encoding):
    rows = [
        "Přehled zaměstnanců",
        "",
        "Číslo,Jméno,Příjmení",
        "1,Zdeněk,Křížek",
        "2,Růžena,Šťastná",
    ]
    (tmp_path / "staff.csv").write_text("\n".join(rows).replace(",", separator), encoding)
    settings = stated(
        '[lists.staff]\nfile = "staff.csv"\ncolumns = ["jméno", "příjmení"]\nlabel = "PERSON"'
    )
    text = "zdenek krizek to dal Růženě Šťastné"
    assert of_kind("staff", text, settings) == [
        ("PERSON", "zdenek krizek"),
        ("PERSON", "Růženě Šťastné"),
    ]


def test_a_listed_name_is_not_found_in_an_everyday_word(stated):
    settings = stated('[lists.staff]\nwords = ["Price"]\nlabel = "PERSON"')
    assert of_kind("staff", "Ask Price about the price.", settings) == [("PERSON", "Price")]


def test_a_pattern_needs_its_keyword_and_its_label_takes_its_level(tmp_path, stated):
    settings = stated(
        "[patterns.badge]\nexpression = 'B-\\d{4}'\nlabel = 'BADGE'\nkeywords = ['door pass']\n"
        "[levels]\nBADGE = 'high'"
    )
    (tmp_path / "a.txt").write_text("Door pass B-1234 opens room B-5678.")
    assert of_kind("badge", (tmp_path / "a.txt").read_text(), settings) == [("BADGE", "B-1234")]
    assert inspect_file(tmp_path / "a.txt", settings).level == "high"


def test_a_whole_matcher_can_be_declared(stated):
    settings = stated("""
        [lists.sites]
        words = ["North Yard"]
        [matchers.bay]
        label = "SITE"
        pivot = "Opens('sites')"
        grow = "Inside('sites') | Shaped('digits')"
        direction = "forwards"
        tolerance = 1
        valid = "Ends(Shaped('digits'))"
    """)
    assert of_kind("bay", "Go to north yard bay 12, not North Yard.", settings) == [
        ("SITE", "north yard bay 12")
    ]


def test_allowed_values_are_not_reported(stated):
    settings = stated("[allow]\nwords = ['nl91abna0417164300']\npatterns = ['.*@acme[.]example']")
    text = "NL91 ABNA 0417 1643 00, kim@acme.example, kim@home.example"
    assert [entity.text for entity in find_entities(text, settings)] == ["kim@home.example"]


def test_a_changed_list_makes_a_scan_read_again(tmp_path, drive, stated, settings, levels):
    (drive / "a.txt").write_text("the zorblax file")
    for entry, level in [("other", "none"), ("zorblax", "low")]:
        (tmp_path / "list.txt").write_text(entry)
        scan(
            drive,
            stated(
                "[lists.own]\nfile = 'list.txt'\nlabel = 'OWN'",
                db=settings.db,
                key_file=settings.key_file,
            ),
        )
        assert levels() == {"a.txt": level}


MATCHER = "[matchers.m]\nlabel = 'X'\npivot = "


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("wrokers = 2", "wrokers: unknown key; allowed are .*workers"),
        ("[lists.a]\nfiel = 'x'", r"lists\.a\.fiel: unknown key; allowed are .*file"),
        ("workers = 0", "workers: .* greater than or equal to 1"),
        ("policy = 'lax'", "policy: .*'contracts'"),
        ("workers = ", "not TOML.*line 1|not TOML.*end of document"),
        ("[levels]\nEMAIL = 'severe'", r"levels\.EMAIL: .*'medium'"),
        ("[levels]\nEMIAL = 'high'", r"levels\.EMIAL: .*there are .*EMAIL"),
        ("[lists.a]\nfile = 'nowhere.txt'", r"lists\.a: cannot read .*nowhere"),
        ("[patterns.p]\nexpression = '(a'", r"patterns\.p\.expression: not an RE2"),
        ("model = 'nowhere'", "cannot load the model .*nowhere"),
        (MATCHER + "'open(1)'", r"matchers\.m\.pivot: .*not one of .*Keyword"),
        (MATCHER + "'Keyword(3)'", r"matchers\.m\.pivot: Keyword takes \(classes\)"),
        (MATCHER + "\"Keyword('nope')\"", r"matchers\.m\.pivot: .*nope.*birth"),
        (MATCHER + "\"Shaped('round')\"", r"matchers\.m\.pivot: .*round.*digits"),
        (MATCHER + "\"Listed('pets')\"", r"matchers\.m\.pivot: .*pets.*surnames"),
        (MATCHER + "\"Tagged('PESRON')\"", r"matchers\.m\.pivot: .*PESRON.*PERSON"),
        (MATCHER + "\"Opens('nope')\"", r"matchers\.m\.pivot: no list or pattern 'nope'"),
    ],
)
def test_a_wrong_setting_is_reported_with_its_key_and_what_is_allowed(stated, text, message):
    with pytest.raises(UsageError, match=message):
        find_entities("text", stated(text))
