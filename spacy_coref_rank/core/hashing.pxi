# Hash tables of 64-bit keys, with open addressing and linear probing.

cdef enum:
    SLOTS_PER_KEY = 3  # at least, so that a search always ends at a free slot


cdef Table empty_table(Handover hand, Int* keys, Int n_keys) except *:
    """Allocate the slots for so many keys, which need not be written before ``fill_table``."""
    cdef Int n_slots = 1
    require(n_keys < 0x7FFFFFFF, "fewer than 2**31 keys")
    while n_slots <= SLOTS_PER_KEY * n_keys:
        n_slots *= 2
    return Table(keys, <int32_t*>hand.scratch(n_slots, sizeof(int32_t)), n_slots - 1)


cdef inline Int home_slot(Table* table, Int key) noexcept nogil:
    """Return the first slot that is tried for a key."""
    return (folded(key, 0) >> 32) & table.mask


cdef inline Int slot_of(Table* table, Int key) noexcept nogil:
    """Return the slot that holds a key, or else the free one that it would take."""
    cdef Int slot = home_slot(table, key)
    while table.slots[slot] >= 0 and table.keys[table.slots[slot]] != key:
        slot = (slot + 1) & table.mask
    return slot


cdef void fill_table(Table* table, Int n_keys, Int* previous) noexcept nogil:
    """Insert the keys. A key that occurs several times maps to its last index.

    Unless it is NULL, ``previous`` receives what ``previous_equal`` returns.
    """
    memset(table.slots, 0xFF, (table.mask + 1) * sizeof(int32_t))
    for i in range(n_keys):
        slot = slot_of(table, table.keys[i])
        if previous:
            previous[i] = table.slots[slot]
        table.slots[slot] = <int32_t>i


cdef void probe(Table* table, Int* keys, Int n, int32_t* rows) noexcept nogil:
    """Write into ``rows`` the index of each key among those of the table, or -1."""
    for i in range(n):
        prefetch(&table.slots[home_slot(table, keys[i])])
    for i in range(n):
        prefetch(&table.keys[max(table.slots[home_slot(table, keys[i])], 0)])
    for i in range(n):
        rows[i] = table.slots[slot_of(table, keys[i])]


cdef class KeyIndex:
    """A map from keys to their indices, as int32. An unknown key maps to -1.

    A key that occurs several times maps to its last index.
    """

    def __cinit__(self, keys):
        cdef Int n = size(keys, 0)
        self.keys, self.hand = keys, Handover()
        self.table = empty_table(self.hand, self.hand.ints(keys, n), n)
        fill_table(&self.table, n, NULL)

    def __reduce__(self):
        return type(self), (self.keys,)

    def __len__(self):
        return len(self.keys)

    def row(self, Int key):
        """Return the index of one key."""
        return self.table.slots[slot_of(&self.table, key)]

    def rows(self, keys):
        """Return the index of each key, in the shape of ``keys``."""
        cdef Int n = keys.size
        hand, found = Handover(), empty(INT32, n)
        wanted, rows = hand.ints(keys.ravel(), n), <int32_t*>data(found)
        with nogil:
            probe(&self.table, wanted, n, rows)
        return found.reshape(keys.shape)


def previous_equal(keys):
    """Return for each key the index of the nearest earlier one that equals it, or -1."""
    cdef Int n = size(keys, 0)
    hand, previous = Handover(), empty(INT, n)
    table = empty_table(hand, hand.ints(keys, n), n)
    fill_table(&table, n, <Int*>data(previous))
    return previous
