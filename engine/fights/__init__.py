"""Who may act, and when: one file for each rhythm of conflict."""
