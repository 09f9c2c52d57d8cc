"""Print the clusters and the resolved text of the argument."""

import sys

import spacy

nlp = spacy.load("en_core_web_sm")
nlp.add_pipe("coref_ranker")
doc = nlp(sys.argv[1])
print(doc.text, doc._.coref_clusters, doc._.coref_resolved, sep="\n")
