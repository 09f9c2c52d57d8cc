"""The words by which resolved text and context lines tell how a phrase is used."""

# Participles that follow "'s" as a perfect although they have no object.
PERFECT_PARTICIPLES = frozenset(
    "been got gotten gone had come become arrived left fallen grown died risen happened "
    "disappeared returned stopped started begun lived worked moved changed decided agreed failed "
    "run stayed slept escaped vanished resigned tried managed forgotten said won learned "
    "spoken gained".split()
)

# Words that two wordings of one name may differ in.
FUNCTION_WORDS = frozenset(
    "the a an this that these those of and my our your his her its their".split()
)

# Quantifiers, whose pronouns are variables.
BINDERS = frozenset(
    "nobody noone none nothing everyone everybody everything anyone anybody anything whoever "
    "someone somebody something each every no any neither either who which what whichever".split()
)
INDEFINITE_ARTICLES = frozenset("a an another some one".split())

DEFINITE_DETERMINERS = frozenset("the this that these those".split())
UNINFORMATIVE_WORDS = DEFINITE_DETERMINERS | frozenset(
    "a an s my our your his her its their".split()
)
# Verbs that give or explain a name.
DEFINING_VERBS = frozenset(
    "know refer call name rename dub nickname title entitle term style define mean abbreviate "
    "incorporate trade".split()
)

# Verbs that are hardly used without a recipient, and verbs that can take one.
NEED_RECIPIENT = frozenset("give offer hand lend grant owe wish award tell teach".split())
TAKE_RECIPIENT = frozenset(
    "show send bring buy pay serve feed sell promise deny ask cook bake read fetch pass cost "
    "cause prescribe allow spare".split()
)
# Verbs whose object can have a complement without a determiner: "elected her president".
TAKE_COMPLEMENT = frozenset(
    "name call elect appoint crown declare dub vote make consider deem nominate proclaim pronounce "
    "label brand christen rank rate".split()
)
# Verbs whose object can have a bare infinitive, and infinitives that are nouns too: "saw her duck".
TAKE_INFINITIVE = frozenset("see hear watch feel notice let help have".split())
ACTS = frozenset(
    "cry laugh smile sigh scream shout call cough whisper talk duck fall run walk jump move dance "
    "play work study struggle fight escape leave return approach change start stop sleep rest swim "
    "ride drive climb act blush frown nod wave shiver plan practice exercise cook answer".split()
)
# Verbs after which "her home" may be an object and a direction.
MOVE_SOMEONE = frozenset("send take bring drive walk fly carry follow get see welcome".split())
# Verbs whose *it* may stand for a that-clause.
IMPERSONAL_VERBS = frozenset("strike occur dawn seem appear happen turn follow matter".split())
MASS_NOUNS = frozenset(
    "advice information money cash food water tea coffee milk medicine medication permission "
    "access credit hope time help support treatment trouble pain luck work custody asylum "
    "confidence strength courage comfort feedback breakfast lunch dinner oxygen control".split()
)
GENDERED_PRONOUNS = frozenset("he she him her his hers".split())
# Set phrases in which "I" and "you" are no longer about anyone.
FORMULAS = frozenset(
    tuple(formula.split("-"))
    for formula in (
        "thank-you mind-you bless-you excuse-me pardon-me dear-me poor-me poor-you lucky-you oh-my "
        "my-god my-gosh my-goodness my-dear my-lord my-bad damn-it darn-it"
    ).split()
)
FILLER_PHRASES = frozenset({("you", "know"), ("you", "see"), ("i", "mean")})
# Words that count a part, as in "both of you".
PARTITIVES = frozenset(
    "all both each either neither none one two three four five any some many most few several "
    "which rest".split()
)
ADDRESSED_GROUPS = frozenset("guys folks people lot two three".split())  # after "you"
# Words that never follow a possessive.
NEVER_OWNED = frozenset("a an the some any no this that these those another".split())

# The words that a title leaves in lower case.
MINOR_WORDS = frozenset(
    "a an the and but or nor for of in on at to by as with from into 's n't 'm 're 'll 've".split()
)
WORDS_FOR_WORDS = frozenset("word words pronoun pronouns".split())
HONORIFICS = frozenset("majesty highness holiness excellency honour honor eminence grace".split())

# Words for relatives, which take no article where a family uses them as names: "Mum was tired."
USED_AS_NAMES = frozenset(
    "mother mom mommy mum mummy mama mamma ma father dad daddy papa pa grandma grandmother granny "
    "gran nan nana grandpa grandfather granddad grandad aunt auntie aunty uncle".split()
)

# Contracted verbs that have one reading, and the irregular forms of the present and the past.
CONTRACTIONS = {"'re": "are", "'ve": "have", "'ll": "will", "'m": "am"}
SINGULAR_VERB = {"are": "is", "am": "is", "were": "was", "have": "has", "do": "does", "go": "goes"}
PLURAL_VERB = {"is": "are", "am": "are", "was": "were", "has": "have", "does": "do", "goes": "go"}

# They follow "a" in a quantity: "a lot of".
QUANTITY_NOUNS = ("lot", "number", "couple")

# Words after which a name calls someone.
BEFORE_VOCATIVES = frozenset("and but so now then ok okay hi hey thanks you".split())

# Endings that few words of other languages have.
ENGLISH_ENDINGS = ("ed", "ing", "ly", "ous", "ful", "less", "ness", "ize", "ify", "ight")

# As in: "Your order has left." "Where is my order?"
POSSESSIVE_IN_REPLY = {"my": "your", "your": "my"}
