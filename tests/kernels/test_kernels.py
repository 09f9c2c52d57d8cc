from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from penn_trees import fragments
from sklearn.svm import SVC

from spacy_coref_rank.core.arrays import offsets_of
from spacy_coref_rank.kernels.ranking_svm import Queries, solve
from spacy_coref_rank.kernels.subset_tree import (
    Nodes,
    add_kernel_sums,
    gram_matrix,
    weighted_dag,
)

TREES = st.recursive(
    st.tuples(st.sampled_from(["DT", "NN"]), st.sampled_from("ab")),
    lambda below: st.builds(
        lambda label, children: (label, *children),
        st.sampled_from(["NP", "VP", "NP-CUR"]),
        st.lists(below, min_size=1, max_size=3),
    ),
    max_leaves=6,
)


def rooted_at(node):
    """Every fragment with this root, and how many productions it has."""
    if isinstance(node[1], str):
        return [(node, 1)]
    choices = [[(child[0], 0), *rooted_at(child)] for child in node[1:]]
    return [
        ((node[0], "->", *(part for part, _ in parts)), 1 + sum(size for _, size in parts))
        for parts in product(*choices)
    ]


def all_fragments(node):
    below = () if isinstance(node[1], str) else node[1:]
    return sum(map(all_fragments, below), Counter(rooted_at(node)))


def brute_force(first, second, decay):
    def kernel(a, b):
        ours, theirs = all_fragments(a), all_fragments(b)
        return sum(n * theirs[key] * decay ** key[1] for key, n in ours.items())

    return kernel(first, second) / np.sqrt(kernel(first, first) * kernel(second, second))


def weighted_kernel_sums(dag, trees):
    sums = np.zeros(trees.size)
    add_kernel_sums(dag, trees, sums)
    return sums


def test_the_worked_example():
    trees = fragments("(NP (DT a) (NN dog))", "(NP (DT a) (NN cat))")
    assert Nodes(trees).norms(0.4) ** 2 == pytest.approx([1.584, 1.584])
    assert gram_matrix(trees, 0.4)[0, 1] == pytest.approx(0.96 / 1.584)


@given(st.lists(TREES, min_size=1, max_size=5), st.sampled_from([0.4, 1.0]))
def test_the_gram_matrix_counts_shared_fragments(trees, decay):
    expected = [[brute_force(a, b, decay) for b in trees] for a in trees]
    np.testing.assert_allclose(gram_matrix(fragments(*trees), decay), expected, atol=1e-5)


@given(st.lists(TREES, min_size=1, max_size=6), st.lists(TREES, min_size=1, max_size=4))
def test_the_dag_equals_a_loop_over_support_vectors(support, queries):
    weights = np.cos(np.arange(len(support)))
    sums = weighted_kernel_sums(
        weighted_dag(fragments(*support), weights, 0.4), fragments(*queries)
    )
    expected = [weights @ [brute_force(tree, query, 0.4) for tree in support] for query in queries]
    np.testing.assert_allclose(sums, expected, atol=1e-5)


def test_chains_of_only_children_are_weighed_each_by_its_own_weight():
    chains = [
        ("VP", ("NP", ("NP", ("DT", first), ("NN", second))))
        for first, second in product("abcd", repeat=2)
    ]
    weights = np.arange(len(chains), dtype=float)
    sums = weighted_kernel_sums(weighted_dag(fragments(*chains), weights, 0.4), fragments(*chains))
    expected = [weights @ [brute_force(tree, query, 0.4) for tree in chains] for query in chains]
    np.testing.assert_allclose(sums, expected, rtol=1e-5)


@pytest.mark.parametrize("alpha", [0.0, 1.5])
def test_the_ranking_solver_equals_libsvm_on_the_written_out_problem(alpha):
    """All four predicates as features, all differences as examples, and the signed tree term."""
    rng, groups, n_queries, size = np.random.default_rng(0), 4, 30, 4
    own, none = 3 * groups, 3 * groups + 6  # NULL's six features, and then the NONE predicates
    rows, dense = [], np.zeros((n_queries * size, none + groups))
    for i, vector in enumerate(dense):
        if i % size == 0:
            rows.append(own + rng.choice(6, 2, replace=False))
        else:
            predicate = rng.integers(-2, 3, groups)
            rows.append((3 * np.arange(groups) + predicate)[predicate >= 0])
            vector[none + np.flatnonzero(predicate < 0)] = 1
        vector[rows[-1]] = 1
    scale, starts = 1 / np.linalg.norm(dense, axis=1), np.arange(n_queries + 1) * size
    dense *= scale[:, None]
    right, tree = starts[:-1] + rng.integers(0, size, n_queries), rng.integers(0, 3, n_queries)
    gram = gram_matrix(fragments("(A (B x) (C x))", "(A (B x) (C y))", "(D (B x))"), 0.4)
    ids, offsets = np.concatenate(rows).astype(np.int32), offsets_of([len(row) for row in rows])
    solution = solve(
        *(Queries(starts, right, tree, ids, offsets, scale), np.arange(n_queries)),
        *(none, groups, gram, alpha),
        epochs=3000,
        tolerance=1e-5,
        cost=0.5,
    )
    is_null = np.arange(len(dense)) % size == 0
    flat = np.array([solution.weights[row].sum() for row in rows]) + solution.bias * ~is_null
    scores = flat * scale + is_null * np.repeat(gram[tree] @ solution.trees, size)

    of_row = np.repeat(tree, size)
    kernel = dense @ dense.T + alpha * np.outer(is_null, is_null) * gram[np.ix_(of_row, of_row)]
    wrong = np.setdiff1d(np.arange(len(dense)), right)
    difference = np.eye(len(dense))[right[wrong // size]] - np.eye(len(dense))[wrong]
    mirrored = np.vstack([difference, -difference])  # at half the cost each: an SVM without bias
    svc = SVC(C=0.25, kernel="precomputed", tol=1e-6)
    svc.fit(mirrored @ kernel @ mirrored.T, np.repeat([1, -1], len(wrong)))
    expected = svc.dual_coef_[0] @ mirrored[svc.support_] @ kernel
    np.testing.assert_allclose(difference @ scores, difference @ expected, atol=0.01)
