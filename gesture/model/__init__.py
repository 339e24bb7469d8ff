"""From hands to predictions: HOG, the classifier of each kind of frame, and the model file."""
