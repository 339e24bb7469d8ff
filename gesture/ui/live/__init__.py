"""The moving picture: the viewer, and the route that carries its frames."""
