"""One Jinja template for each thing that a model is asked."""
