"""Sparse features, and the small networks over them.

Candidates are described by atomic features (*atoms*), which are named integer columns. Templates
conjoin atoms into hashed features, a vocabulary numbers the features that were seen in training,
and a network scores them.
"""
