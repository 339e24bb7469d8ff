"""The workspace: the samples, corrections and models that a user keeps, and the names they may have."""
