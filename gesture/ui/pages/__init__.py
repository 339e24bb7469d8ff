"""A module or folder for each page, with a function `page`."""
