"""Tree kernels and the SVMs over them.

In go ``Fragments``, the small trees around mentions. Out come their kernels with each other, for
training, and their margins under a trained SVM, for prediction.
"""
