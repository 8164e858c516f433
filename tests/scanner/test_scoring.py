from hypothesis import given
from hypothesis import strategies as st

from dbs.index.records import Fact, Verdict
from scanner import Settings
from scanner.scoring import SCORES, judge

POLICY = Settings().full_policy()


def fact(label, whose="private", person="p", kind=""):
    return Fact(label, kind, "***", f"{label}{whose}{person}", whose, "", person, 1, "line 1", 0.9)


facts = st.lists(
    st.builds(
        fact,
        st.sampled_from(["PERSON", "ADDRESS", "IBAN", "CARD", "HEALTH", "ORG", "DATE", "EMAIL"]),
        st.sampled_from(["private", "work", "organisation", "nobody"]),
        st.sampled_from("abcdefghijkl"),
    ),
    unique=True,
    max_size=40,
)


@given(facts, st.randoms())
def test_the_score_is_in_its_levels_range_has_reasons_and_ignores_order(found, rng):
    verdict = judge("scanned", found, POLICY)
    lowest, highest = SCORES[verdict.level]
    assert lowest <= verdict.score <= highest
    assert verdict.reasons
    assert judge("scanned", rng.sample(found, len(found)), POLICY) == verdict


@given(facts, st.integers(0, 40))
def test_more_facts_never_lower_the_score(found, cut):
    assert judge("scanned", found[:cut], POLICY).score <= judge("scanned", found, POLICY).score


def test_files_share_a_cause_if_the_very_same_values_flag_them():
    def cause(*values):
        facts = [fact(label, whose)._replace(fingerprint=value) for label, whose, value in values]
        return judge("scanned", facts, POLICY).cause

    account, other_account = ("IBAN", "private", "1"), ("IBAN", "private", "2")
    asthma, ann, bob = ("HEALTH", "private", "3"), ("PERSON", "work", "4"), ("PERSON", "work", "5")
    assert cause(account, ann) == cause(bob, account) != cause(other_account, ann)
    assert cause(account, other_account) != cause(account)
    assert cause(asthma, ann) == cause(ann, asthma) != cause(asthma, bob)
    assert cause(ann) is None


def test_any_number_of_people_at_work_is_low():
    staff = [fact(label, "work", str(n)) for n in range(5_000) for label in ("PERSON", "EMAIL")]
    verdict = judge("scanned", staff, POLICY)
    assert (verdict.level, verdict.score, verdict.people) == ("low", 39, 5_000)


def test_private_details_of_ten_people_are_high():
    homes = [fact("ADDRESS", person=str(n)) for n in range(10)]
    assert judge("scanned", homes[:9], POLICY).level == "medium"
    verdict = judge("scanned", homes, POLICY)
    assert verdict.level == "high"
    assert verdict.reasons == (
        "Private details of 10 people",
        "Home address (10 values), first at line 1",
    )


def test_a_firms_details_are_harmless_but_not_under_the_contracts_policy():
    invoice = [fact("ADDRESS", "organisation", ""), fact("IBAN", "organisation", "")]
    contracts = Settings(policy="contracts").full_policy()
    assert judge("scanned", invoice, contracts).level == "none"
    invoice.append(fact("PERSON", "work"))
    assert judge("scanned", invoice, POLICY).level == "low"
    assert judge("scanned", invoice, contracts).level == "medium"


def test_a_file_read_in_part_has_a_level_only_if_flagged():
    assert judge("partial", [fact("PERSON", "work")], POLICY) == Verdict()
    assert judge("partial", [fact("CARD")], POLICY).level == "high"
