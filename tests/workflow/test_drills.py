from workflow.drills import drills


def test_drills_are_seeded_and_their_chains_agree():
    documents = list(drills(500))
    assert documents == list(drills(500)) and len({d.text for d in documents}) > 490
    kinds = [{"he", "him", "his"}, {"she", "her"}, {"it", "its"}, {"they", "them", "their"}]
    chains = [
        {document.text[start:end].lower() for start, end in cluster}
        for document in documents
        for cluster in document.clusters
    ]
    assert all(sum(bool(chain & kind) for kind in kinds) <= 1 for chain in chains)
    assert all(sum(bool(chain & kind) for chain in chains) > 50 for kind in kinds)
    assert not any(set("[]_") & set(document.text) for document in documents)
