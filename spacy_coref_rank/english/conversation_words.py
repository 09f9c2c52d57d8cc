"""The words of small talk, and the set phrases in which *it* or *that* points at nothing.

They are evidence for the model of follow-up questions, which learns how far to trust them.
"""

import re

# Thanks, greetings, assent, apologies and reactions.
COURTESIES = frozenset(
    """
    thanks thank thx ty cheers appreciate appreciated grateful welcome please pls sorry apologies
    pardon excuse hello hi hey bye goodbye goodnight morning afternoon evening night later soon
    yes yeah yep yup no nope nah ok okay alright right sure fine agreed exactly indeed absolutely
    definitely totally certainly true fair enough good great nice cool awesome amazing perfect
    excellent brilliant wonderful fantastic lovely super neat sweet interesting fascinating helpful
    useful clear funny weird strange crazy sad bad shame pity terrible awful annoying ridiculous
    wow oh ah aha hmm huh ugh oops lol haha phew yay damn understood understand see know knew
    think thought guess suppose hope love like hate mind worry worries matter sense sounds sound
    seems looks works worked helps helped help got noted try done glad happy luck care lot bunch
    million day weekend today anyway kidding joking believe forget doubt idea point news relief
    """.split()
)
# These are matched against a sentence in lower case, and cover the word that is empty. The first
# hardly ever refer to anything, and the second now and then.
FORMULAS = re.compile(
    r"""\b(?:
    (?:got|get|appreciate[ds]?|forget|doubt|knew|nailed|damn|darn|dang|screw|love|blew)\ it
        (?=\s*(?:[,.!;]|$|now|thanks))
    | worth\ it | take\ it\ (?:easy|from\ here|slow|that) | call\ it\ (?:a\ day|a\ night|quits)
    | (?:that|this)(?:'s|s|\ is|\ was|\ will\ be|'ll\ be)\ (?:it|all)
    | is\ that\ (?:all|so|it)(?=\W*$)
    | (?:time|day|date|year|month|season)\ (?:is\ it|was\ it|it\ is|will\ it\ be)
        (?=\W*$|\ (?:in|now|right|there|today|tomorrow|over))
    | (?:i'?ll|will|let\ me|do\ ?n[o']?t)\ (?:think\ about|worry\ about|sleep\ on|look\ into)\ it
    | how(?:'s|s|\ is)\ it\ going | it\ (?:all\ )?depends | it\ (?:does\ ?n[o']?t)\ matter
    | (?:when|as)\ it\ (?:comes\ to|happens|turns\ out|stands) | it\ just\ me
    | it\ (?:going\ to\ |gonna\ |still\ )?(?:rain|snow)(?:s|ed|ing)?
    | (?:hi|hello|hey|anyone|anybody|you\ still|hang\ in)\ there | there\ you\ go
    | (?:no|any|every|some)\ one | one\ (?:more|last|moment|second|sec|day|of|another)
    )\b""",
    re.VERBOSE,
)
SET_PHRASES = re.compile(
    r"""\b(?:
    (?:make|made|making)\ it\ (?:to|into|in\ time|on\ time|home|through|big|quick)
    | (?:mention|sweat|rub)\ it | keep\ it\ (?:up|short|simple|brief) | leave\ it\ (?:at|there)
    | (?:sleep\ on|go\ for|think\ about|worry\ about|face|hang\ of|look\ into|get\ to)\ it
    | away\ with\ it
    | it(?:'s|\ is)?\ (?:seems|looks|sounds|feels|appears)\ (?:like|as\ if|as\ though|that)
    | it\ (?:\w+\ )?(?:takes?|took|costs?|means?|feels?\ like|like)\ (?:\w+\ ){0,3}?to
    | it\ (?:true|possible|normal|likely|ok|okay|alright)\ (?:that|to|for|if) | it\ matter
    | they\ (?:say|call|speak)
    )\b""",
    re.VERBOSE,
)
# A word that picks from a list, and the place that it picks. The last is -1.
ORDINALS = {
    **{"first": 0, "1st": 0, "former": 0, "second": 1, "2nd": 1, "third": 2, "3rd": 2},
    **{"fourth": 3, "4th": 3, "fifth": 4, "5th": 4, "last": -1, "latter": -1},
}
# Words that compare with something, or add to it, and so presuppose it.
RELATIVE_WORDS = frozenset(
    """
    other others else another more also too instead similar same different differ difference
    compare compared alternative alternatives example examples again next then first still
    """.split()
)
# "There" means "to that place" after these.
VERBS_OF_MOTION = frozenset(
    "go get fly drive travel move come walk return head commute sail ride bring take send".split()
)
# They continue a product's name after its number, even in lower case: "iphone 15 pro max".
MODEL_WORDS = frozenset("pro max plus ultra mini air lite xl se".split())
# Nouns for an aspect or a part of something, which a question may leave out: "What is the price?"
RELATIONAL_NOUNS = frozenset(
    """
    type kind sort variety version variant model category class form style example option choice
    alternative competitor rival difference similarity relationship comparison connection
    advantage disadvantage benefit drawback downside upside pro con risk danger problem issue
    challenge limit limitation weakness strength mistake criticism controversy concern
    cause reason purpose goal origin source history background beginning start end ending future
    effect impact influence consequence result outcome implication importance significance role
    legacy finding evidence research study factor trend theory idea concept principle theme
    meaning definition name term use application function feature characteristic property detail
    symptom sign treatment cure test diagnosis dose dosage complication interaction prognosis
    price pricing cost fee rate value salary revenue discount warranty guarantee trial deadline
    size weight height length width depth dimension range speed capacity age lifespan duration
    colour color shape quality performance accuracy score rating review specification spec
    part component ingredient element member material step stage phase process method way
    technique approach procedure rule requirement condition criterion policy law regulation
    schedule date time hour period season location address number population area capital
    author creator founder inventor owner leader director maker character plot cast sequel
    battery screen engine camera manual documentation syntax setting tutorial tip advice thing
    information fact status solution equipment skill ticket menu recipe people one
    """.split()
)
# Nouns for a body of people, which is "they" as well as "it".
COLLECTIVES = frozenset(
    """
    company firm business brand bank airline shop store restaurant hotel studio organisation
    organization agency school university college museum hospital team club band group party duo
    """.split()
)
# Nouns by which a named thing is called again: "the company", "that film".
CLASS_NOUNS = COLLECTIVES | frozenset(
    """
    city town country state island region place park river mountain lake planet building
    book novel film movie show series album song game play painting poem paper article report
    product device phone laptop car app tool library package framework language service platform
    program programme plan drug disease law act treaty agreement contract war battle event
    guy couple pair
    """.split()
)
# With these a speaker announces another subject.
CHANGES_OF_SUBJECT = re.compile(
    r"\b(by the way|btw|unrelated|anyway|something else|(another|different|new|separate|other)"
    r" (question|topic|subject|note)|(chang|switch)\w* (the )?(subject|topics?|gears))\b"
)

# They stand before a thing's name: "a film called Vertigo".
NAMING_PARTICIPLES = ("called", "named", "titled")

# A question with one of these is answered by naming something.
ASKING_FOR_A_CHOICE = frozenset("which recommend suggest should best good looking need".split())

# The determiners that may open a phrase which the parser has missed.
PHRASE_OPENERS = ("the", "a", "an", "my", "our", "your")
KIND_OF_DETERMINER = {
    **dict.fromkeys(("the", "this", "that", "these", "those"), "definite"),
    **dict.fromkeys(("a", "an", "some", "any", "other", "another"), "indefinite"),
    **dict.fromkeys(("my", "our", "your"), "the user's own"),
    **dict.fromkeys(("his", "her", "its", "their"), "owned"),
}

# What the assistant's possessives become in the user's words.
AS_THE_USER_SAYS = {"your": "my", "my": "your", "our": "your"}

# They are said of the surroundings, or of a distance, as well as of things.
AMBIENT_WORDS = frozenset(
    "warm hot cold cool chilly freezing mild wet dry dark light late early far busy crowded "
    "quiet summer winter spring autumn".split()
)
