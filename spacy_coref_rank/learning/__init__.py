"""Sparse features and the small networks over them.

In go named integer columns that describe candidates (*atoms*). Templates join atoms into hashed
features, a vocabulary numbers those seen in training, and out come a network's scores.
"""
