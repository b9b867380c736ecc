"""Rolling against the odds: one file for each way of rolling, and what they share."""
