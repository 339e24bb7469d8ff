"""From a file to its frames. `formats` has the table of file formats, and each family has a reader."""
