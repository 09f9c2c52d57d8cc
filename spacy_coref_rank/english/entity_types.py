"""The types of entities, which the ranker, the name tagger and the table of entities share."""

# These are GUM's types. Stored weights and stored Docs depend on their order.
ENTITY_TYPES = tuple(
    "abstract animal event object organization person place plant substance time".split()
)
ABSTRACT, ANIMAL, EVENT, OBJECT, ORGANIZATION, PERSON, PLACE, PLANT, SUBSTANCE, TIME = range(
    len(ENTITY_TYPES)
)
# The same types as ``Entity.type`` spells them.
PUBLIC_TYPES = tuple("other" if name == "abstract" else name for name in ENTITY_TYPES)

# The type for each label of spaCy's English entity recognisers that has one.
TYPE_OF_LABEL = {
    "PERSON": PERSON,
    "ORG": ORGANIZATION,
    **dict.fromkeys(("GPE", "LOC", "FAC"), PLACE),
    "EVENT": EVENT,
    "PRODUCT": OBJECT,
    **dict.fromkeys(("WORK_OF_ART", "LAW", "LANGUAGE"), ABSTRACT),
    **dict.fromkeys(("DATE", "TIME"), TIME),
}
