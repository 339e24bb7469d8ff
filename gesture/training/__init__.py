"""Teaching a model new gestures from labelled folders."""
