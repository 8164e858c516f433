import pytest

from matchers.people.resolver import NAMESAKES, Name, Resolver


def people(names, language, resolver=None):
    return (resolver or Resolver()).resolve([Name.of(each, language) for each in names.split("|")])


@pytest.mark.parametrize(
    ("language", "names", "numbers"),
    [
        ("en", "J. Ashby|Jane Ashby|Ashby|ASHBY, Jane|K. Ashby", "11112"),
        ("en", "Jane Ashby|Jane K. Ashby|Jane Kay Ashby", "111"),
        ("en", "Sean O'Neill|ONeill|O’Neill’s", "111"),
        ("en", "Daniel Smith|Daniela Smith|Smiths", "123"),
        ("nl", "JP de Vries|Jan Pieter de Vries|Vries", "111"),
        ("sv", "Anders Kvarnlöf|Kvarnlöfs|Anders Kvarnlöfs", "111"),
        ("sv", "Andrea Berg|Berg, Andreas", "12"),
        ("cs", "Petr Černý|Petra Černá|Petra Černého|Černou|Černému", "12121"),
        ("cs", "Petr Černý|Černou", "12"),
        ("cs", "Petr Kočí|Petra Kočí|Petra Kočího", "121"),
        ("cs", "Jan Novák|Jana Malá|Jana|Janem", "1221"),
        ("cs", "Jany Křupálkové|Janě Křupálkové|Křupálková", "111"),
        ("cs", "Pavla Křupálka|Křupálkovi|Křupálkův|Křupálková", "1112"),
    ],
)
def test_names_are_grouped_by_person(language, names, numbers):
    found = people(names, language)
    assert "".join(str(list(dict.fromkeys(found)).index(each) + 1) for each in found) == numbers


def test_a_shared_surname_is_the_first_bearer_in_the_latest_passage():
    resolver = Resolver()
    assert people("Tom Ashby|Eva May Ashby|Ashby", "en", resolver)[-1] == "ashby tom"
    assert people("Ashby|Ivor Ashby", "en", resolver)[0] == "ashby ivor"


def test_a_person_is_known_again_among_many_namesakes():
    others = "|".join(f"Jonathan Ash{letter}" for letter in "abcdefghijklmnop"[: 2 * NAMESAKES])
    found = people(f"Jonathan Kay Orr|{others}|Jonathan Orr", "en")
    assert found[-1] == found[0]


def test_people_past_the_limit_are_counted_but_not_remembered():
    found = people("Tom Ashby|Eva Orr|Orr, Eva|Ashby|Orr", "en", Resolver(most_people=1))
    assert found == ["ashby tom", "eva orr", "eva orr", "ashby tom", "orr"]
