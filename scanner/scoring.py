"""The score: a pure function of a file's status, its facts and a policy."""

import hashlib
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence

from dbs.index.records import Fact, FilePart, Verdict
from extractors import Status
from scanner.keys import FINGERPRINT_BYTES
from scanner.policy import Level, Policy, Rule

SCORES = {Level.NONE: (0, 0), Level.LOW: (1, 39), Level.MEDIUM: (40, 69), Level.HIGH: (70, 100)}
FLAGGED = (Level.MEDIUM, Level.HIGH)
CROWD = 10  # private details of this many people make a file high
FULL_WEIGHT = 1_000  # people and values, together, that reach the top of a level
READ = (Status.SCANNED, Status.PARTIAL, Status.EMPTY)
OF_AN_AUTHOR = ("PERSON", "EMAIL", "CODE")  # what programs write into the properties unasked
WORDS_ABOUT_A_PERSON = ("HEALTH", "MATTER")  # that "asthma" recurs says nothing of whose it is


def judge(status: str, facts: Sequence[Fact], policy: Policy) -> Verdict:
    if status not in READ:
        return Verdict()
    ruled = {rule: _once(found) for rule, found in apply_rules(facts, policy).items()}
    level = max((rule.level for rule in ruled), key=lambda level: level.rank, default=Level.NONE)
    if status == Status.PARTIAL and level not in FLAGGED:
        return Verdict()  # the rest may be worse
    if status == Status.EMPTY and level not in FLAGGED:
        ruled, level = {}, Level.NONE
    is_flagged = level in FLAGGED
    deciding = [
        fact
        for rule, found in ruled.items()
        if (rule.level in FLAGGED) == is_flagged
        for fact in found
    ]
    reasons = [_reason(rule, found) for rule, found in ruled.items()]
    exposed = len(_people(fact for fact in deciding if fact.whose == "private"))
    if is_flagged and exposed >= CROWD:
        level = Level.HIGH
        reasons.insert(0, f"Private details of {exposed:,} people")
    people = len(_people(fact for found in ruled.values() for fact in found))
    score = _score(level, len(_people(deciding)) + len(deciding))
    kinds = dict.fromkeys(rule.says for rule in ruled if (rule.level in FLAGGED) == is_flagged)
    because = tuple(reasons) or ("No identifiable person",)
    cause = cause_of(deciding, facts) if is_flagged else None
    return Verdict(level.value, score, people, because, tuple(kinds), cause, exposed * is_flagged)


def cause_of(flagging: Sequence[Fact], facts: Sequence[Fact]) -> str:
    """Hash the values that flag a file. If one may be anybody's, all its other values count too."""
    is_anybodys = any(fact.label in (*WORDS_ABOUT_A_PERSON, "DATE") for fact in flagging)
    others = [fact for fact in facts if fact.source == FilePart.TEXT] if is_anybodys else []
    values = sorted({fact.fingerprint for fact in (*flagging, *others)})
    return hashlib.blake2b(" ".join(values).encode(), digest_size=FINGERPRINT_BYTES).hexdigest()


def apply_rules(facts: Sequence[Fact], policy: Policy) -> dict[Rule, list[Fact]]:
    """The facts that count, under the rule that makes them, highest level first."""
    shown = [fact for fact in facts if fact.source != FilePart.PROPERTIES]
    held = {"", *(fact.label for fact in shown), *(fact.kind for fact in shown)}
    rules, ruled = policy.rules, defaultdict(list)
    for fact in facts:
        for number in policy.fitting(fact.label, fact.kind, fact.whose):
            if rules[number].beside in held:
                if _counts(fact, rules[number].level):
                    ruled[number].append(fact)
                break
    return {rules[n]: ruled[n] for n in sorted(ruled, key=lambda n: (-rules[n].level.rank, n))}


def _counts(fact: Fact, level: Level) -> bool:
    if fact.source == FilePart.PROPERTIES:
        return level in FLAGGED and fact.label not in OF_AN_AUTHOR
    return level != Level.NONE


def _people(facts: Iterable[Fact]) -> set[str]:
    """In the properties, the nearest person is as likely as not the author.

    Those in the file's name have other fingerprints, and are taken to be among those in its text.
    """
    shown = [fact for fact in facts if fact.source != FilePart.PROPERTIES and fact.people]
    in_name, in_content = set[str](), set[str]()
    for fact in shown:
        (in_name if fact.source == FilePart.FILE_NAME else in_content).update(fact.people.split())
    return max(in_content, in_name, key=len)


def _once(facts: list[Fact]) -> list[Fact]:
    """Leave out a value in the file's name if its content has one with the same mask."""
    masks = {(fact.label, fact.masked) for fact in facts if fact.source != FilePart.FILE_NAME}
    return [
        fact
        for fact in facts
        if fact.source != FilePart.FILE_NAME or (fact.label, fact.masked) not in masks
    ]


def _score(level: Level, weight: int) -> int:
    lowest, highest = SCORES[level]
    return lowest + round((highest - lowest) * min(1, math.log(max(1, weight), FULL_WEIGHT)))


def _reason(rule: Rule, facts: list[Fact]) -> str:
    first = facts[0]
    count = f" ({len(facts):,} values)" if len(facts) > 1 else ""
    place = f"{', first' if count else ''} at {first.location}" if first.location else ""
    hidden = " (hidden)" if first.hidden else ""
    return f"{rule.says}{count}{place}{hidden}{f': {first.cue}' if first.cue else ''}"
