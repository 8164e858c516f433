"""The voters that ask only the databases and the shape of the text. Each may well be wrong."""

from matchers.training.weak.rules import firms, others, people, places

# The rules of a family read the same evidence, so only the first that takes a word votes on it.
FAMILIES = (*people.FAMILIES, *firms.FAMILIES, *places.FAMILIES, *others.FAMILIES)
RULES = {name: rule for family in FAMILIES for name, rule in family.items()}
