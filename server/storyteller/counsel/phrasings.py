"""How people put each kind of question. X stands for the name of a rule."""

from .queries import Look

# Words that all but settle it, matched against a question in lower case and without punctuation.
CUES: dict[Look, str] = {
    "options": r"\b(?:options|option|choices|choice|i c(?:an|ould) do|what (?:else )?(?:can|could|should"
    r"|do) (?:i|we) (?:\w+ )?(?:do|try|cast|use)"
    r"|what (?:now|next)|stuck|whose turn|my turn|available|usable)\b",
    "sheet": r"\bhow (?:many|much)\b.*\b(?:left|have|got|on me|remain\w*)\b|\b(?:inventory|carrying"
    r"|in my \w*(?:pack|bag|pockets?)$|my (?:sheet|pack"
    r"|bag|stats"
    r"|status)|how (?:hurt|badly)|do i (?:still )?(?:have|know)|have i (?:still )?got)\b",
    "why": r"\b(?:refus\w+|reject\w*|denied|blocked|(?:not|isnt|wasnt) allowed|went wrong|problem with|stop\w* me)\b"
    r"|\b(?:why|how come)\b.*\b(?:cant|cannot|couldnt|didnt|wont|not|no|doesnt|unable|fail\w*|fizzl\w+|nothing)\b"
    r"|\b(?:wont|didnt|wouldnt) (?:it |you |the game )?let\b|^why$",
    "number": r"\b(?:c[oa]mes? from|coming from|break ?down|break \w+(?: \w+)? down|calculat\w+|add(?:s|ed)? up"
    r"|made up|makes up"
    r"|worked out|figured|add(?:s|ing) to|end(?:ed)? up|modifiers?|bonus(?! action)|plus \d+|minus \d+|maths?"
    r"|why is my|so (?:low|high))\b",
    "odds": r"\b(?:odds|chances?|likel\w+|likelihood|probab\w+|percent\w*|how often|avg|average|expected)\b"
    r"|^(?:will|would) .*\b(?:work|hit|land|succeed|kill|pass)\b",
    "rule": r"\b(?:rules?|explain|means?|define|describe|what happens (?:if|when|at)|(?:how|what) (?:does"
    r"|do) .+ (?:work|do)|invented|homebrew|(?:i|we|to) (?:invent|make up)|overpowered)\b",
    "history": r"\b(?:happened|recap|summar\w+|sum up|so far|earlier|previously|last (?:turn|time|session"
    r"|round)|who (?:is|was|were)"
    r"|remind me (?:who|why|where)|(?<!why )did (?!i\b|that|th[eo]se|it\b|the \w+ c)\w+|went on|catch me up"
    r"|were we|have we|(?:say|said"
    r"|told)(?! about the rule))\b",
    "learn": r"\b(?:learn|teach|ranks?|train|pick up|upgrade|add .+ to my)\b",
    "mend": r"\b(?:heal|mend|restore|refill|recover|replenish|top (?:\w+ )?(?:up|off)|patch|clear|back$|to full)\b",
    "give": r"\b(?:give|hand|grant|can i (?:have|get)|could i (?:have|get)|may i have|id like an?|i (?:want"
    r"|need) an?)\b",
    "raise": r"\b(?:raise|increase|boost|bump|improve)\b",
    "undo": r"\b(?:undo|scratch|^cancel|reverse|take (?:\w+ ){0,3}back|rewind|revert|roll back|go back|do over"
    r"|redo|didnt mean|mistake"
    r"|retcon)\b",
    "encounter": r"\b(?:encounter|ambush|(?:build|make|create|design|need|want|give|set up|put together"
    r"|plan)\b.*\b(?:fight"
    r"|battle|combat))\b"
    r"|\b(?:they|party|players|them) (?:to )?(?:survive|beat|handle|take on|fight|face)\b",
    "people": r"\b(?:npcs?|someone|somebody|characters?|persons?|people|stranger)\b",
    "complications": r"\b(?:complicat\w+|twists?|go wrong|trouble|consequences?|spice|setbacks?)\b",
    "ruling": r"\b(?:ruling|adjudicate|how (?:should|do|would) i (?:rule|handle|resolve|run)|(?:what"
    r"|which) (?:check|roll|skill"
    r"|dc|move)|(?:wants|tries|trying) to|(?:do|does) (?:they|he|she) roll|should (?:they|he|she) roll)\b",
}

EXAMPLES: dict[Look, tuple[str, ...]] = {
    "options": (
        "what can I do now", "what are my options", "I am stuck, any hints", "what should I do next",
        "which spells can I cast right now", "what actions do I have left this turn", "where can we go from here",
        "is it my turn", "help", "I don't know what to do", "what moves are open to me", "what else could I try",
    ),
    "sheet": (
        "how many X do I have left", "how much health do I have", "what am I carrying", "show my character sheet",
        "how hurt am I", "what spells do I know", "do I have any X", "what is in my pack", "what level am I",
        "how much money have I got", "am I under any conditions", "have I got X", "what is in my X", "am I nearly dead",
    ),
    "why": (
        "why was that refused", "why can't I cast X", "why didn't my spell work", "why did X fail",
        "it won't let me use X", "what stopped me from doing that", "why not", "how come I can't rest",
        "what do I need to be able to use X", "nothing happened when I tried X", "can I use X right now",
        "what was wrong with that",
    ),
    "number": (
        "where does this plus 5 come from", "why is my X 12", "how is my X calculated", "break down that roll",
        "what makes up my X bonus", "how did I get 17 on that", "why did I add 3", "what is my X",
        "explain that modifier", "why was the damage so low", "why did I miss", "why did I have disadvantage",
    ),
    "odds": (
        "what are my odds", "what are the chances that X hits", "how likely am I to pass a hard X check",
        "will I succeed if I try X", "how much damage does X do on average", "will X work", "is X a safe bet",
        "would X or X be better", "can I make the jump, probability wise", "how good is my shot at sneaking past",
    ),
    "rule": (
        "what does X do", "how does X work", "what is X", "explain X", "tell me about X", "X",
        "what happens when I drop to zero", "what are the rules for X", "what does X mean", "what is the range of X",
        "does X need concentration", "how long does X last", "how much does X cost", "how do I X", "look up X",
        "how do I get X back", "how do I roll", "can I invent my own spell", "who invented X", "is X fair",
    ),
    "history": (
        "what happened before", "what happened last turn", "give me a recap", "who was that woman",
        "what did she tell us about the boy", "where have we been", "why are we here", "what did I miss",
        "what was his name again", "what do we know about the tower", "what are we supposed to be doing",
        "summarise the story", "what did we promise",
    ),
    "learn": (
        "can I learn X", "teach me X", "raise my X a rank", "I want another rank of X", "add X to my spells",
        "I would like a new ability", "give me X", "can I take X", "level up my X",
    ),
    "mend": (
        "heal me", "can I get some X back", "restore my X", "refill my X please", "patch me up a little",
        "clear my X", "put me back to full health", "take some X off", "give me my X back",
    ),
    "give": (
        "give me a X", "can I have a X", "add a X to my pack", "I should have a X", "I need a new X",
        "could I get an item", "put a X in my inventory",
    ),
    "raise": ("raise my X", "can my X go up by one", "increase my X score", "I want more X"),
    "undo": (
        "undo that", "can I take that back", "I didn't mean to do that", "go back a turn", "cancel my last move",
        "pretend that never happened", "that was a misclick",
    ),
    "encounter": (
        "build a hard encounter", "I need a fight for this party", "make an easy fight with X",
        "could the party beat some X", "throw some undead at them", "give me monsters for a deadly battle",
    ),
    "people": (
        "suggest an NPC", "I need an innkeeper", "who might they meet here", "give me a name for a guard",
        "invent a villain", "make up a merchant",
    ),
    "complications": (
        "suggest a complication", "what could go wrong here", "give me a twist", "the scene is dragging, any ideas",
        "they failed the roll, what is the consequence", "make things worse for them",
        "this is too easy, liven it up",
    ),
    "ruling": (
        "a player wants to swing from the chandelier", "what should they roll to calm a horse",
        "how should I rule on bribing the guard", "how hard should it be to climb the wall", "which check fits this",
    ),
}  # fmt: skip

# The button that offers a question's second likeliest reading.
INSTEAD: dict[Look, str] = {
    "options": "what I can do", "sheet": "what is on my sheet", "why": "why it is refused",
    "number": "where the number comes from", "odds": "the odds", "rule": "what the rule says",
    "history": "what happened", "learn": "to learn it", "mend": "to have it mended", "give": "to be given it",
    "raise": "to raise it", "undo": "to undo", "encounter": "an encounter", "people": "people to meet",
    "complications": "a complication", "ruling": "a ruling",
}  # fmt: skip

SMALL_TALK = ("hello", "thanks", "ok great", "what is the weather like today", "tell me a joke", "who are you")
