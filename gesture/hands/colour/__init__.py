"""The colour finder: two networks place 21 joints, which are drawn as relief for the same HOG and SVM."""
