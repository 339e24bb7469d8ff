"""What is kept on disk: the workspace, names that can be files, and writes that leave no half file."""
