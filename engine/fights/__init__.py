"""Running a fight: one file for each rhythm, and the creatures' tactics and the endings that they share."""
