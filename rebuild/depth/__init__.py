"""The depth finder's networks and the shipped depth classifier, from rendered scenes alone."""
