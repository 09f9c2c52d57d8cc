"""The words of the drills. In a phrase, ``_`` is a space."""


def _phrases(text: str) -> list[str]:
    return [phrase.replace("_", " ") for phrase in text.split()]


FIRST_NAMES = {
    "he": _phrases(
        "Aaron Ahmed Albert Andre Brian Carlos Colin David Diego Edward Felix George Henry Hugo "
        "Ivan Jacob Kenji Kevin Leon Marco Matthew Neil Patrick Rahul Simon Stefan Victor Yusuf"
    ),
    "she": _phrases(
        "Aisha Amelia Beatrice Carmen Chloe Diana Elena Fatima Fiona Grace Hannah Irene Joan Karen "
        "Leila Linda Margaret Mei Monica Nadia Olga Rachel Sofia Susan Teresa Vera Wendy Yasmin"
    ),
    "they": _phrases("Avery Casey Jamie Jordan Quinn Riley Robin Sasha Taylor"),
}
SURNAMES = _phrases(
    "Abbott Adeyemi Barlow Chen Costa Dunn Ellison Farrow Gupta Haddad Ibarra Jensen Kowalski "
    "Lindqvist Moreau Nakamura Okafor Pruitt Rahman Sato Tolliver Underhill Vance Weller Zhou"
)
GENDERED = {
    "he": _phrases("man boy king waiter businessman gentleman prince monk"),
    "she": _phrases("woman girl queen waitress businesswoman lady princess nun"),
}
RELATIVES = {
    "he": _phrases("brother father son uncle husband nephew grandfather"),
    "she": _phrases("sister mother daughter aunt wife niece grandmother"),
}
OCCUPATIONS = _phrases(
    "barber butcher captain carpenter chemist coach courier dancer dentist detective electrician "
    "florist gardener grocer inspector jeweller journalist locksmith miller musician painter "
    "pharmacist photographer porter professor sailor shepherd soldier student surgeon tenant vet"
)
THINGS = _phrases(
    "bag basket bell blanket bottle camera carpet chair clock compressor computer cup drill folder "
    "generator guitar helmet jacket kettle ladder laptop letter machine map mirror motor package "
    "painting radio rope sensor sofa stove suitcase tent ticket tractor truck van violin wallet"
)
ANIMALS = _phrases("cat donkey fox goat horse kitten parrot puppy rabbit")
BUILDINGS = _phrases("bakery cinema clinic factory gallery hotel library pharmacy shop theatre")
# Names, and the nouns that can take them up.
NAMED = {
    "firm": (
        _phrases("Airbus Amazon Boeing Google IBM Intel Nokia Pfizer Samsung Siemens Sony Toyota"),
        ["the company", "the company", "the firm"],
    ),
    "city": (
        _phrases("Berlin Cairo Chicago Dublin Lisbon Madrid Nairobi Oslo Seattle Tokyo Toronto"),
        ["the city", "the city", "that city"],
    ),
    "country": (
        _phrases("Brazil Canada Egypt France India Italy Japan Kenya Mexico Norway Poland"),
        ["the country"],
    ),
}
CONTRASTS = [
    pair.split()
    for pair in _phrases(
        "first_second second_third old_new large_small red_green black_white upper_lower "
        "front_rear cheap_expensive wooden_metal heavy_light northern_southern"
    )
]
OPENERS = _phrases(
    "Later, Then Soon Meanwhile, Next_door, On_Tuesday, That_evening, Nearby, At_last Afterwards, "
    "In_the_morning, A_week_later, Outside, However,"
)
ENDINGS = _phrases(
    "again yesterday at_once last_week after_lunch in_March before_dawn twice that_day"
)
CONJUNCTIONS = _phrases("and but because although when after before so while")
SPEECH = _phrases("said replied explained whispered added complained")
THOUGHT = _phrases("said knew hoped claimed realised insisted")

# Past tenses by the kind of subject and of object. "was" becomes "were" after a plural.
VERBS = {
    ("person", None): _phrases(
        "smiled waited left laughed agreed hesitated arrived sat_down worked_late fell_asleep "
        "was_hungry was_angry felt_ill looked_pleased went_upstairs had_been_working said_nothing"
    ),
    ("person", "person"): _phrases(
        "thanked greeted called helped followed trusted warned invited paid interviewed waved_to "
        "wrote_to argued_with waited_for recognised"
    ),
    ("person", "thing"): _phrases(
        "found cleaned dropped ordered sold borrowed checked examined moved needed packed fixed "
        "photographed looked_at paid_for tested hid"
    ),
    ("person", "animal"): _phrases("fed stroked adopted found chased brushed"),
    ("person", "building"): _phrases("visited entered called left owned walked_to drove_past"),
    ("person", "city"): _phrases("visited loved moved_to left flew_to lived_in"),
    ("person", "country"): _phrases("visited toured moved_to left wrote_about"),
    ("person", "firm"): _phrases("joined sued criticised worked_for left"),
    ("thing", None): _phrases(
        "broke fell vanished rattled was_dirty was_missing was_damaged looked_new cost_too_much "
        "had_been_stolen was_falling_apart stopped_working"
    ),
    ("thing", "person"): _phrases("surprised annoyed pleased belonged_to startled impressed"),
    ("animal", None): _phrases("escaped slept ran_away was_thirsty hid"),
    ("animal", "person"): _phrases("bit followed scratched watched"),
    ("building", None): _phrases("was_empty closed reopened was_crowded burned_down"),
    ("city", None): _phrases("was_crowded grew_quickly had_changed attracted_visitors"),
    ("country", None): _phrases("held_elections had_changed raised_tariffs grew_quickly"),
    ("firm", None): _phrases("lost_money raised_prices declined_to_comment expanded was_fined"),
    ("firm", "thing"): _phrases("unveiled recalled designed advertised launched"),
    ("firm", "person"): _phrases("hired promoted dismissed sued"),
}
