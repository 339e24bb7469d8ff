"""The depth finder: surface -> detector -> cutter -> refinement -> patch.

The networks only find the hand and draw it clean, in any shape. HOG and the SVM name it.
"""
