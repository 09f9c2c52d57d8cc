"""Acronyms and their long forms, matched as by Schwartz and Hearst (2003)."""

import re

from .prose import Range

MAX_ACRONYM, _MAX_LONG_FORM = 10, 200  # characters


def long_form(acronym: str, text: str, end: int) -> Range | None:
    """Return the characters of an acronym's long form that ends at ``end``, if it has one."""
    marks = sum(map(str.isupper, acronym)) + any(map(str.isdigit, acronym))
    if marks < 2 or len(acronym) > MAX_ACRONYM or not re.fullmatch(r'\w[^\s"]*', acronym):
        return None
    clause = re.split(r"[()\[\];:\n\f]", text[max(end - _MAX_LONG_FORM, 0) : end])[-1]
    before = list(re.finditer(r"\w[\w.]*", clause))
    index = long_form_start(acronym, [word[0] for word in before])
    if index is None or any(word[0] == acronym for word in before[index:]):
        return None
    return end - len(clause) + before[index].start(), end


def long_form_start(acronym: str, before: list[str]) -> int | None:
    """Return the index of the word at which the acronym's long form starts, or None.

    Each letter must occur in order, and the first must begin a word.
    """
    letters = [char for char in acronym.lower() if char.isalnum()]
    limit = min(len(letters) + 5, 2 * len(letters) + 1)
    lowest = max(len(before) - limit, 0)
    # Initials alone come first: matching from the right can find the first letter too soon.
    starts = [i for i in range(lowest, len(before)) if before[i][0].isupper()]
    if [before[i][0].lower() for i in starts[-len(letters) :]] == letters:
        return starts[-len(letters)]
    for index in range(len(before) - 1, lowest - 1, -1):
        word = before[index].lower()
        for at in range(len(word) - 1, -1, -1):
            if word[at] == letters[-1] and (len(letters) > 1 or at == 0):
                letters.pop()
                if not letters:
                    return index
    return None
