"""Closed word classes."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Subject, object, possessive determiner, possessive pronoun and reflexive forms.
PERSONAL_PRONOUNS = {
    "I": ("i", "me", "my", "mine", "myself"),
    "we": ("we", "us 's", "our", "ours", "ourselves ourself"),
    "you": (
        "you ya u thou ye y'all",
        "thee",
        "your thy",
        "yours thine",
        "yourself yourselves thyself",
    ),
    "he": ("he", "him", "his", "", "himself"),
    "she": ("she", "her", "", "hers", "herself"),
    "it": ("it", "", "its", "", "itself"),
    "they": ("they", "them 'em em", "their", "theirs", "themselves themself"),
}
# The titles that the ranker's features know. Stored weights depend on them; titles.py has more.
MALE_TITLES = _words("mr mr. mister sir lord king prince duke master monsieur herr uncle")
FEMALE_TITLES = _words(
    "mrs mrs. ms ms. miss lady dame queen princess duchess countess madam madame mademoiselle aunt"
)
TITLES = (
    MALE_TITLES
    | FEMALE_TITLES
    | _words(
        "dr dr. doctor prof prof. professor president vice senator sen. rep. representative "
        "governor gov. mayor judge justice chief general gen. colonel col. major captain capt. "
        "lieutenant lt. sergeant sgt. admiral officer detective inspector reverend rev. father "
        "brother sister pope bishop minister prime secretary chancellor emperor empress count "
        "baron congressman congresswoman chairman coach nurse mx mx. cousin old young"
    )
)
# Of those, the ones that only a man or only a woman has.
SURE_TITLES = _words("mr mr. mister sir lord mrs mrs. ms ms. miss lady dame madame")
NAME_SUFFIXES = _words("inc inc. corp corp. co co. ltd ltd. llc plc esq esq. phd ph.d. md m.d.")
GENERATIONS = _words("jr jr. sr sr. ii iii iv vi vii viii ix xi xii xiii xiv xv xvi")
DEMONSTRATIVES = _words("this that these those")
POINTERS = _words("it this that")  # they can take up what a verb said
LONE_WORDS = DEMONSTRATIVES | _words("both all here there")  # each can be a mention by itself
RELATIVE_PRONOUNS = _words("that which who whom whose")
WEATHER_WORDS = _words(
    "rain rains rained raining snow snows snowed snowing drizzle drizzled drizzling hailing "
    "sleeting thundering rainy snowy sunny cloudy overcast windy foggy misty stormy humid"
)
CLOCK_WORDS = _words("o'clock noon midnight dawn dusk daylight")
RAISING_VERBS = _words(
    "seem seems seemed appear appears appeared happens happened turns turned follows"
)
# Past tenses that do not end in -ed.
IRREGULAR_PASTS = _words(
    "ate beat became began bet bid bought broke brought built came cast caught chose cost cut "
    "drank drew drove fell felt flew forgot fought found gave got grew heard held hid hit hurt "
    "kept knew led left let lost made meant met paid put quit ran rang read rode said sang sat "
    "saw sent set shook shut slept sold spent split spoke spread stole stood swam taught thought "
    "threw told took went woke won wore wrote"
)
FLOATING_QUANTIFIERS = _words("all both each")
PLURAL_WORDS = _words("these those both several many few others")
INDEFINITE_DETERMINERS = _words("a an some another several many few such other")
QUANTIFIERS = _words("every each no any all either neither both most")
INDEFINITE_PRONOUNS = _words(
    "one someone somebody something anyone anybody anything everyone everybody everything nobody "
    "nothing none"
)
# Words that stand before a name, often with a capital, and are no part of it.
GREETINGS = _words(
    "dear dearest darling poor old young little good sweet oh o ah hello hi hey thanks yes no well "
    "goodbye farewell please sorry"
)
NAME_PARTICLES = _words("de del della der den di da du dos la le van von bin ibn al el ter")
# Sounds of hesitation and assent in a transcript, which a tagger takes for names.
FILLERS = frozenset(
    "ah aha ahh eh er erm hm hmm hmmm huh mhm mm mmhm mmm nah nope oh ohh okay ooh oops uh uhh "
    "uhhh uhm um umm ummm unhunh whoa wow yeah yep yup".split()
)
