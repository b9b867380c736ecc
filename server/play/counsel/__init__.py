"""The table-talk GM: a conversation beside the story, which takes no turn and changes no dice."""
