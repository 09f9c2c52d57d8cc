"""The words of speech tags, such as *said Lydia* and *was his reply*."""


def _verbs(regular: str, irregular: str = "") -> frozenset[str]:
    """Return the forms of some regular verbs, and the irregular forms as they are given."""
    forms = set(irregular.split())
    for verb in regular.split():
        stem = verb.removesuffix("e")
        if verb.endswith("y") and verb[-2] not in "aeiou":
            forms |= {verb, verb[:-1] + "ies", verb[:-1] + "ied", verb + "ing"}
        else:
            forms |= {verb, verb + "s", stem + "ed", stem + "ing"}
    return frozenset(forms)


# Verbs that also report a few quoted words: *She said it was "a disaster"*.
REPORTING_VERBS = _verbs(
    "add announce argue claim comment complain concede conclude confirm declare describe explain "
    "insist note promise recall remark reply report state suggest testify tweet warn",
    "say says said saying tell tells told telling write writes wrote writing admit admits admitted",
)
ANSWERING_VERBS = _verbs("agree answer assent counter object rejoin reply respond retort return")
CONTINUING_VERBS = _verbs("add conclude continue proceed pursue resume", "went")
ASKING_VERBS = _verbs("ask demand enquire inquire query question")
INTERRUPTING_VERBS = _verbs("chime interject interpose interrupt", "broke put cut struck")
# Verbs whose object is the listener.
ADDRESSING_VERBS = _verbs(
    "address answer ask assure inform promise remind urge warn", "tell tells told telling begged"
)
# Right after a quotation that ends in a comma, any verb will do. Elsewhere it must be one of these.
SPEECH_VERBS = (
    REPORTING_VERBS
    | ANSWERING_VERBS
    | CONTINUING_VERBS - {"went"}
    | ADDRESSING_VERBS
    | _verbs(
        "bellow call confess cry demand echo ejaculate enquire exclaim falter gasp groan growl "
        "grumble hiss inquire interject interpose interrupt moan mumble murmur muse mutter observe "
        "persist plead protest query repeat roar scream shout shriek stammer whisper wonder yell",
        "think thinks thought thinking began begins snapped snaps sobbed spoke speaks speaking "
        "quoth echoes",
    )
)
# Nouns that stand for what was said, so that their owner is the speaker.
UTTERANCE_NOUNS = frozenset(
    "answer reply response retort rejoinder remark comment question cry exclamation words "
    "observation greeting thought verdict voice".split()
)
# Heads of a tag's subject that mean whoever did not speak last: *said the other*.
THE_OTHER = frozenset("other latter former".split())
# Words whose object is the person whom a speaker faces: *Tobias turned to Elaine*.
FACING_WORDS = frozenset("to at toward towards faced greeted addressed".split())
# Words that open a reply.
REPLY_WORDS = frozenset(
    "yes no nay aye yeah oh ah because certainly indeed not nothing never of very thank".split()
)
# Words that may stand before a vocative: *my dear old Tom*.
EPITHETS = frozenset("my dear dearest good poor old little sweet oh o".split())
# Nouns after which a name is an apposition, and no vocative: *my friend, Mr. Dale*.
RELATIONS = frozenset(
    "friend brother sister son daughter wife husband father mother cousin uncle aunt nephew niece "
    "colleague partner companion".split()
)
# Verbs with which *you* is only a filler: *you know*.
FILLER_VERBS = frozenset("know see say".split())
# Particles between a verb of speech and its speaker: *put in Lydia*.
TAG_PARTICLES = frozenset("in on out up back off forth".split())
# Words after a verb of speech that show it to report something else: *Tom said nothing*.
OTHER_REPORTS = frozenset("that nothing no not".split())
# The words before a narrator's own name.
INTRODUCTIONS = (("my", "name", "is"), ("my", "name", "'s"), ("call", "me"), ("i", "am"))
# Words that start with an apostrophe of their own.
ELIDED = frozenset("em tis twas twere twill twould cause til till bout n s d ll re ve m t".split())
# Words that may stand before the *by* of a byline.
BYLINE_OPENERS = frozenset("written reported reporting story words posted edited editing".split())
# Words that join an utterance to what was said before.
LINKING_WORDS = frozenset("and but or".split())
# How a listener is called without a name.
MALE_ADDRESS = frozenset(
    "sir man boy lad father papa dad daddy son brother uncle lord mister fellow master".split()
)
FEMALE_ADDRESS = frozenset(
    "madam ma'am miss girl woman mother mamma mama mum mom daughter sister aunt lady missus".split()
)
