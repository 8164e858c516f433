import pytest

from matchers.windows import WINDOW_CHARACTERS
from scanner import inspect_file

PROCEDURE = "The hearing was put off and the file went back to the registry for completion.\n"
APPLICANT = "The applicant, Mr Tobias Renner, was represented by Ms Alice Moreton, a lawyer.\n"
ILL = "The applicant suffers from schizophrenia.\n"


@pytest.fixture
def read(tmp_path):
    def read(*parts):
        (tmp_path / "a.txt").write_text("".join(parts), "utf-8")
        return inspect_file(tmp_path / "a.txt")

    return read


def whose_health(result):
    return {each.person for each in result.entities if "HEALTH" in (each.label, each.kind.upper())}


@pytest.mark.parametrize(
    "introduction",
    [
        APPLICANT,
        'It was lodged by an Austrian national, Mr Tobias Renner ("the applicant"), in May.\n',
        "Applicant: Tobias Renner\n",
        "Applicant:\nTobias Renner\n",
        "Tobias Renner, hereinafter the applicant, asks for a review.\n",
        "We heard Tobias Renner, the applicant, on Monday.\n",
        "Between\nTobias Renner\nApplicant\nand\nHarlow Tooling Ltd\nRespondent\n",
    ],
)
def test_a_role_stands_for_the_person_introduced_under_it(read, introduction):
    result = read(introduction, PROCEDURE * 60, ILL)
    assert result.level == "high"
    assert whose_health(result) == {"renner tobias"}


@pytest.mark.parametrize(
    ("introduction", "procedure", "told"),
    [
        (
            "Tobias Renner, hierna te noemen werknemer, vraagt om een beslissing.\n",
            "De zitting is uitgesteld en het dossier is voor aanvulling teruggestuurd.\n",
            "De werknemer lijdt aan epilepsie.",
        ),
        (
            "Žalobce Tobias Renner podal žalobu proti rozhodnutí úřadu.\n",
            "Jednání bylo odročeno a spis byl vrácen soudu k dalšímu doplnění.\n",
            "Žalobce se léčí s epilepsií.",
        ),
        (
            "Käranden, Tobias Renner, har väckt talan mot bolaget.\n",
            "Förhandlingen sköts upp och akten skickades tillbaka för komplettering.\n",
            "Käranden lider av epilepsi.",
        ),
        (
            "Žalobca Tobias Renner podal žalobu proti rozhodnutiu úradu.\n",
            "Pojednávanie bolo odročené a spis bol vrátený súdu na ďalšie doplnenie.\n",
            "Žalobca trpí epilepsiou.",
        ),
        (
            "Der Kläger, Herr Tobias Renner, wendet sich gegen den Bescheid.\n",
            "Die Verhandlung wurde vertagt und die Akte zur Ergänzung zurückgegeben.\n",
            "Der Kläger leidet an Epilepsie.",
        ),
        (
            "El demandante, don Tobias Renner, recurre la resolución.\n",
            "La vista fue aplazada y el expediente fue devuelto para su revisión.\n",
            "El demandante padece epilepsia.",
        ),
        (
            "Le requérant, M. Tobias Renner, conteste la décision.\n",
            "L'audience a été reportée et le dossier a été renvoyé pour examen.\n",
            "Le requérant souffre d'épilepsie.",
        ),
    ],
)
def test_roles_are_linked_in_every_language(read, introduction, procedure, told):
    assert whose_health(read(introduction, procedure * 70, told)) == {"renner tobias"}
    assert not whose_health(read(procedure * 70, told))


def test_a_role_is_carried_across_windows_and_is_itself_no_name(read):
    result = read(APPLICANT, PROCEDURE * (3 * WINDOW_CHARACTERS // len(PROCEDURE)), ILL)
    assert whose_health(result) == {"renner tobias"}
    names = {each.text for each in result.entities if each.label == "PERSON"}
    assert names == {"Tobias Renner", "Alice Moreton"}


def test_a_pronoun_passes_over_the_doctor(read):
    seen = "The applicant was seen by Dr Miriam Oakes in June. He was diagnosed with epilepsy.\n"
    assert whose_health(read(APPLICANT, PROCEDURE * 60, seen)) == {"renner tobias"}


def test_a_pronoun_alone_reaches_the_holder_of_a_role(read):
    result = read(APPLICANT, PROCEDURE * 60, "He was diagnosed with epilepsy.\n")
    assert whose_health(result) == {"renner tobias"}


def test_each_role_has_its_own_holder_until_the_next_is_introduced(read):
    defendant = "The defendant, Mr Gordon Pike, did not appear.\n"
    assert whose_health(read(APPLICANT, defendant, PROCEDURE * 60, ILL)) == {"renner tobias"}
    second = "The applicant, Ms Hilary Stroud, asks for a review.\n"
    assert whose_health(read(APPLICANT, second, PROCEDURE * 60, ILL)) == {"hilary stroud"}


@pytest.mark.parametrize(
    "opening",
    ["Patient: Tobias Renner\n", "Tobias Renner is a 58-year-old man. The patient came alone.\n"],
)
def test_a_note_that_names_its_patient_once_is_about_them_throughout(read, opening):
    result = read(opening, PROCEDURE * 60, "Impression: pneumonia.\n")
    assert whose_health(result) == {"renner tobias"}


@pytest.mark.parametrize(
    "opening",
    [
        "Housing rules\nApproved by Alice Moreton, Director\n",
        "Applicant: ____________\nReturn this form to Alice Moreton.\n",
        "Counsel for the applicant, Ms Alice Moreton, opened.\n",
        'Harlow Tooling Ltd ("the applicant") acts through its director, Alice Moreton.\n',
        'Written by Alice Moreton\nWhoever asks for housing ("the applicant") gets a number.\n',
        "The defendant, Mr Gordon Pike, did not appear.\n",
    ],
)
def test_a_role_that_nobody_holds_tells_of_nobody(read, opening):
    assert read(opening, PROCEDURE * 60, ILL).level in ("none", "low")


def test_a_contracts_provisions_tell_nothing_of_its_party(read):
    parties = 'Between Harlow Tooling Ltd and Tobias Renner (the "Employee").\n'
    clause = "If the Employee is absent through illness, a medical certificate must be sent.\n"
    assert not whose_health(read(parties, PROCEDURE * 60, clause))


@pytest.mark.parametrize(
    "text",
    [
        "Gordon Pike has dismissed suggestions that he will sell.",
        "The panel dismissed Gordon Pike's objection to the car park.",
        "Alice Moreton has finished her talk and the poster about diabetes and epilepsy.",
        "Alice Moreton wrote that the case was dismissed.",
        "Gordon Pike: the thread got terminated, I will look at it",
        "Gordon Pike: the importer was terminated again, I restarted the server",
        "Harriet Vane was born on 2 March 1814 in York. She had epilepsy all her life.",
        "Harlow Tooling Ltd\n4 Alder Road, Derby DE1 3QT\n\nPlease return the signed copy to:\n\n"
        "Mrs Alice Moreton\n4 Alder Road, Derby DE1 3QT\n",
        "Fabry disease is rare. Fabry causes kidney disease and neuropathy in boys.",
    ],
)
def test_look_alikes_are_not_flagged(read, text):
    assert read(text).level in ("none", "low")


@pytest.mark.parametrize(
    "text",
    [
        "Gordon Pike was dismissed for falsifying reports.",
        "After the complaint we dismissed Gordon Pike.",
        "Gordon Pike was fired for wiping the server.",
        "Gordon Pike was given the boot on Friday.",
        "Alice Moreton has been signed off work, she had a breakdown.",
        "Mr Fabry was told that he has Fabry disease and kidney failure.",
    ],
)
def test_matters_beside_look_alikes_and_in_everyday_words_are_flagged(read, text):
    assert read(text).level in ("medium", "high")
