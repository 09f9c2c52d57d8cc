# From spaCy's tokens to the columns of ``Words``, in one pass.

cdef struct Token:  # the fields are named as spaCy's attributes
    Int orth, is_space, head, sent_start, tag, dep, ent_type, ent_iob, idx, length

cdef struct Spelling:
    Int lower, suffix, shape, line_breaks

cdef struct Columns:  # ``Words`` describes them
    Int lower, suffix, shape, tag, dep, entity, continues_entity, segment, paragraph, document
    Int form, head, token, start_char, end_char, newlines, sentence, piece

cdef Token a_token
cdef Spelling a_spelling
cdef Columns some_columns
TOKEN, ROW = dtype_of(a_token), dtype_of(some_columns)
require_layout(a_spelling, sizeof(Spelling), SPELLING)

cdef enum:
    BLANK_LINE = 2  # line breaks. A piece starts as if after one.
    INSIDE_ENTITY = 1  # spaCy's ENT_IOB
    MAX_SPACES = 16  # whitespace tokens that are passed over between a word and its head

cdef struct SpacyIds:
    Int* ids
    Int n


cdef SpacyIds spacy_ids(label_set) except *:
    cdef Int n = len(label_set.names)
    return SpacyIds(constants.ints(label_set.spacy_ids.view(INT), n), n)


cdef SpacyIds TAGS = spacy_ids(TAG), DEPS = spacy_ids(DEP), ENTITIES = spacy_ids(ENTITY)
cdef Int ROOT = DEP["ROOT"]


cdef Int code_of(Int spacy_id, SpacyIds known) noexcept nogil:
    """Return a label's place among ours, or 0."""
    for code in range(known.n):
        if known.ids[code] == spacy_id:
            return code
    return 0


def list_words(token_table, piece_offsets, token_forms, spellings, bint one_document):
    """Return a ``ROW`` for each ``TOKEN`` that is not whitespace.

    ``piece_offsets`` says where each Doc starts, and ``token_forms`` indexes ``spellings``.
    """
    hand = Handover()
    cdef Int n = size(token_table, 0), n_pieces = size(piece_offsets, 0) - 1
    cdef Int n_words = 0, newlines = 0, sentence = 0, paragraph = 0, segment = -1, breaks = -1
    tokens = <Token*>hand.read(token_table, TOKEN, n)
    starts = hand.offsets(piece_offsets, n_pieces, n)
    spelled = <Spelling*>hand.read(spellings, SPELLING, size(spellings, 0))
    form = hand.indices(token_forms, n, 0, size(spellings, 0))
    word_of = hand.filled(n, -1)
    result = empty(ROW, n)
    words = <Columns*>data(result)
    with nogil:
        for piece in range(n_pieces):
            for at in range(starts[piece], starts[piece + 1]):
                token, spelling, index = &tokens[at], &spelled[form[at]], at - starts[piece]
                newlines += spelling.line_breaks + BLANK_LINE * (index == 0)
                sentence += token.sent_start == 1 or index == 0
                if token.is_space:
                    continue
                paragraph += newlines >= BLANK_LINE
                segment += sentence + paragraph != breaks
                breaks = sentence + paragraph
                word = &words[n_words]
                word.form, word.lower = form[at], spelling.lower
                word.suffix, word.shape = spelling.suffix, spelling.shape
                word.tag, word.dep = code_of(token.tag, TAGS), code_of(token.dep, DEPS)
                word.entity = code_of(token.ent_type, ENTITIES)
                word.continues_entity = token.ent_iob == INSIDE_ENTITY and newlines < BLANK_LINE
                word.token, word.head, word.newlines = index, at + token.head, newlines
                word.start_char, word.end_char = token.idx, token.idx + token.length
                word.sentence, word.segment, word.paragraph = sentence, segment, paragraph
                word.piece, word.document = piece, 0 if one_document else piece
                word_of[at] = n_words
                n_words, newlines = n_words + 1, 0
        for i in range(n_words):
            word = &words[i]
            word.head = head_word(word.head, tokens, word_of, n)
            if word.head < 0 or word.head == i or words[word.head].segment != word.segment:
                word.head, word.dep = -1, ROOT
    return result[:n_words]


cdef Int head_word(Int token, Token* tokens, Int* word_of, Int n_tokens) noexcept nogil:
    """Return the word of a head token, or -1. The dependents of whitespace hang on its own head."""
    for _ in range(MAX_SPACES + 1):
        if not 0 <= token < n_tokens:
            break
        if word_of[token] >= 0:
            return word_of[token]
        token += tokens[token].head
    return -1
