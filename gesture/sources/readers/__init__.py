"""A reader for each family of file formats. `sources.formats` has the table of them."""
