"""The use cases of building a world. The pages and the API are two doors to these."""
