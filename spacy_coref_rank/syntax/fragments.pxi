# The nodes of the small trees around mentions. These loops run once for every few mentions of a
# long document, so they guard each index that they follow instead of checking whole arrays.

cpdef enum:
    MAX_DEPTH = 60  # levels followed up from a node
    MAX_DEPENDENTS = 30  # of one word


cdef Int insert_sorted(Int seed, Int* seeds, Int count, Int room) noexcept nogil:
    """Put a seed among the first ``count``, which are sorted, and return their new number."""
    cdef Int at = count
    if count == room:
        return count
    while at and seeds[at - 1] > seed:
        seeds[at] = seeds[at - 1]
        at -= 1
    seeds[at] = seed
    return count + 1


def linked_seeds(heads, tree, forest, Int chain, Int with_dependents, relations):
    """Return, as ``seeds_of`` would, the preterminals of the words that are linked to each head.

    They are the first ``chain`` words on the path from the head to the root. The first
    ``with_dependents`` of those also bring their dependents by one of the ``relations``.
    """
    hand = Handover()
    cdef Int n = size(heads, 0), n_words = size(tree.dep, 0), n_nodes = size(forest.parent, 0)
    cdef Int room = n * (chain + min(with_dependents * MAX_DEPENDENTS, n_words)), count = 0
    cdef Int word, child
    cdef CodeSet counted = code_set(relations)
    head, preterminal = hand.indices(heads, n, 0, n_words), hand.ints(forest.preterminal, n_words)
    parent, dep = hand.ints(tree.parent, n_words), hand.ints(tree.dep, n_words)
    eldest, sibling = hand.ints(tree.eldest, n_words), hand.ints(tree.sibling, n_words)
    result = empty(INT, room)
    seeds = <Int*>data(result)
    with nogil:
        for k in range(n):
            word = head[k]
            for level in range(chain):
                if not 0 <= word < n_words:
                    break
                count = insert_sorted(k * n_nodes + preterminal[word], seeds, count, room)
                child = eldest[word] if level < with_dependents else -1
                for _ in range(<Int>MAX_DEPENDENTS):
                    if not 0 <= child < n_words:
                        break
                    if has(counted, dep[child]):
                        count = insert_sorted(k * n_nodes + preterminal[child], seeds, count, room)
                    child = sibling[child]
                word = parent[word]
    return result[:count]


def collect_paths(forest, sorted_seeds, focus_nodes, top_nodes, Int room):
    """Return the fields of the ``Fragments`` that ``root_paths`` describes.

    Return None if they have more than ``room`` nodes in all. ``top_nodes`` may be None.
    """
    hand = Handover()
    cdef Int n_nodes = size(forest.parent, 0), n_seeds = size(sorted_seeds, 0)
    cdef Int n = size(focus_nodes, 0), start, end = 0, seed = 0, node, at
    above, seeds = hand.ints(forest.parent, n_nodes), hand.ints(sorted_seeds, n_seeds)
    hashes, spellings = hand.ints(forest.label, n_nodes), hand.ints(forest.word, n_nodes)
    focus = hand.ints(focus_nodes, n)
    top = hand.filled(n, 0) if top_nodes is None else hand.indices(top_nodes, n, 0, n_nodes)
    nodes = <Int*>hand.scratch(room, sizeof(Int))
    tree_offsets, table = zeros(INT, n + 1), empty(INT, 3, room)
    offsets, label = <Int*>data(tree_offsets), <Int*>data(table)
    word, parent = label + room, label + 2 * room
    with nogil:
        for tree in range(n):
            start = end
            while seed < n_seeds and seeds[seed] < (tree + 1) * n_nodes:
                node, at = seeds[seed] - tree * n_nodes, end
                seed += 1
                for _ in range(<Int>MAX_DEPTH):  # insert each node in order, until one is there
                    while at > start and nodes[at - 1] > node:
                        at -= 1
                    if not top[tree] <= node < n_nodes or (at > start and nodes[at - 1] == node):
                        break
                    if end == room:
                        with gil:
                            return None
                    for i in range(end, at, -1):
                        nodes[i] = nodes[i - 1]
                    nodes[at], end = node, end + 1
                    node = above[node]
            for i in range(start, end):
                node, at = nodes[i], i - 1
                word[i] = spellings[node]
                label[i] = hashes[node] ^ INT64_MIN if node == focus[tree] else hashes[node]
                while at >= start and nodes[at] > above[node]:
                    at = start + parent[at]
                parent[i] = at - start if at >= start and nodes[at] == above[node] else -1
            offsets[tree + 1] = end
    return tree_offsets, table[0, :end], table[1, :end], table[2, :end]
