"""The words of companies' names, addresses and contracts, all in lower case."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# The endings that make a name a company's, without their full stops.
LEGAL_FORMS = _words(
    "inc incorporated corp corporation co ltd limited llc llp lllp lp pllc plc ulc pty pte pvt bhd "
    "gmbh kg kgaa ag sa sas sarl srl spa ltda nv bv bvba ab aps asa oy oyj kk"
)
# These end a company's name only with their full stops or stroke: "N.A." but not "NA".
_PUNCTUATED_FORMS = _words("n.a p.c p.a a/s a.s s.l s.e f.s.b")
_LOWER_CASE_FORMS = _words("plc inc ltd llc llp")
ABBREVIATED_FORMS = _words("inc corp co ltd pty pte pvt")  # these take a full stop
# What may follow a person's name after a comma, without full stops.
POST_NOMINALS = _words("jr sr ii iii md nd phd esq")
# Abbreviations whose full stop does not end a name.
NAME_ABBREVIATIONS = _words("mr mrs ms dr prof st mt bros mfg intl assn univ no")
# What a contract or a court calls a party.
PARTY_ROLES = _words(
    "acquirer acquiror administrator adviser advisor affiliate agency agent artist assignee "
    "assignor association author authority bank borrower broker buyer carrier client club company "
    "consultant contractor corporation creditor customer dealer debtor developer distributor "
    "employee employer executive foundation franchisee franchisor fund grantee grantor guarantor "
    "holder insurer investor issuer landlord lender lessee lessor licensee licensor manager "
    "manufacturer member operator owner parent partner partnership producer promoter provider "
    "publisher purchaser recipient representative reseller seller servicer shareholder shipper "
    "sponsor stockholder subcontractor subscriber subsidiary supplier tenant trust trustee "
    "underwriter university vendor"
)
LITIGANTS = _words("plaintiff defendant appellant appellee petitioner respondent claimant")
# The last words of defined terms that stand for no party.
DEFINED_THINGS = _words(
    "act addendum agreement amendment amount application area asset business certificate closing "
    "code commission content contract date deed default equipment facility fee field goods "
    "guarantee information land law lease licence license loan mark material merger note offer "
    "offering order patent payment period plan platform policy premises price product program "
    "programme project property prospectus purpose rate regulation repayment report right rule "
    "schedule security service share site software statement stock system technology term "
    "territory trademark transaction unit website work"
)
ADDRESS_WORDS = _words(
    "ave avenue bldg blvd boulevard box building crescent district drive floor highway lane "
    "parkway pkwy plaza province rd road room square state ste street suite terrace tower way"
)
# The words with which the description of a party starts: "Orlo Ltd, having its office at ...".
DESCRIBING_WORDS = _words(
    "a an acting as domiciled duly established existing having incorporated individually located "
    "organised organized registered represented residing together which whose with "
    "d/b/a dba f/k/a a/k/a formerly trading doing"
)
# Words that are no part of a party's name, though a heading gives them capitals.
NEVER_IN_NAME = _words(
    "agreement among amongst an and are as at between by d/b/a dated dba each exhibit for from "
    "has having hereby hereinafter in is its of recitals shall that the this to whereas whose "
    "will with witnesseth"
)
# Each phrase that gives another name has one of these tokens. The last is that of "d/b/a".
NAMING_WORDS = _words(
    "known hereinafter hereafter referred nicknamed trading doing goes aka a.k.a. a.k.a dba /"
)
NAMING_ADVERBS = _words(
    "also best better commonly formerly later more now otherwise popularly still then widely"
)
MEANING_VERBS = _words("mean means refer refers")
# Quoted words that stand for no single entity. "We" is a term, and brings "us" and "our" with it.
NEVER_TERMS = _words("us our you your i me it they party parties")
# The parties that a contract's definition adds to the one that it names.
RELATED = _words("affiliates subsidiaries successors assigns")


def is_legal_form(word: str) -> bool:
    """Return whether a word, as it is written, can end a company's name: "Inc.", "S.A", "plc"."""
    lower = word.lower().rstrip(".")
    is_listed = lower.replace(".", "") in LEGAL_FORMS or lower in _PUNCTUATED_FORMS
    return is_listed and (word[0].isupper() or lower in _LOWER_CASE_FORMS)


def has_legal_form(name: str) -> bool:
    """Return whether a name of several words ends in a legal form."""
    words = name.replace(",", " ").split()
    return len(words) > 1 and is_legal_form(words[-1])


# The abbreviation of each legal form that is also written out.
SHORT_LEGAL_FORM = {"limited": "ltd", "incorporated": "inc", "corporation": "corp", "company": "co"}
