from matchers.keywords import Keywords, find_keywords
from matchers.lexical import look_up
from matchers.words import split_words


def classes_in(text):
    words = split_words(text)
    keywords = find_keywords(words, look_up(words))
    return {form: keywords[position] for position, form in enumerate(words.forms)}


def test_there_can_be_any_number_of_classes():
    keywords = Keywords.of(300, [(at % 300, frozenset([f"class{at}"])) for at in range(600)])
    assert keywords[299] == {"class299", "class599"}
    assert keywords.having(["class7", "class598"]).nonzero()[0].tolist() == [7, 298]


def test_a_phrase_marks_all_of_its_words():
    classes = classes_in("Give your date of birth here")
    assert [word for word in classes if "birth" in classes[word]] == ["date", "of", "birth"]


def test_an_added_languages_keyword_holds_in_its_own_passages_alone():
    italian, english = "Il pacco è stato consegnato in via Roma.", "The parcel was sent via Rome. "
    assert "street" in classes_in(english * 20 + italian * 8)["via"]
    assert not classes_in(italian * 8 + english * 20)["via"]
