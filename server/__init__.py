"""Everything that touches the outside: files, the database, models, the web and the terminal."""
