"""Using an ability: access, then the bill, then the targets, then the roll and its effects."""
