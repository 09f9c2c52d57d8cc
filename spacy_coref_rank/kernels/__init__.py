"""Tree kernels, and the SVMs over them.

The inputs are ``Fragments``, the small trees around mentions. Training uses their Gram matrix, and
prediction their margins under a trained SVM.
"""
