"""The table-talk GM's part that deals in words: which look-up a question means, and how to say what it found."""
