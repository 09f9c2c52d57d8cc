"""What lies on a Doc.

A ``Prediction`` goes in and is stored as span groups. Clusters, scores and trees come out as views.
"""
