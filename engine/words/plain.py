"""Numbers, lists and times in words."""

from collections.abc import Sequence

from ..rules.base import DAY, HOUR


def ordinal(number: int) -> str:
    suffix = "th" if 10 <= number % 100 <= 20 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"


def signed(number: int) -> str:
    return f"{number:+d}".replace("-", "−")


def listed(words: Sequence[str], joiner: str = "and") -> str:
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)


def article(word: str) -> str:
    return f"an {word}" if word.lower().startswith((*"aeiou8", "11", "18")) else f"a {word}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def mid_sentence(name: str) -> str:
    """“The Warden” becomes “the Warden”, and “Maud” stays."""
    return name[0].lower() + name[1:] if name.startswith(("A ", "An ", "The ")) else name


def sentence(text: str) -> str:
    return capital(text) if text.endswith(tuple('.!?…”"')) else f"{capital(text)}."


def spaced(identifier: str) -> str:
    return identifier.replace("_", " ")


def span(seconds: int) -> str:
    """The two largest units of a length of time: “7 hours 50 minutes”."""
    parts: list[str] = []
    for unit, length in (("year", 365 * DAY), ("day", DAY), ("hour", HOUR), ("minute", 60), ("second", 1)):
        count, seconds = divmod(seconds, length)
        if count and not (parts and unit == "second"):
            parts.append(f"{count} {unit}{'' if count == 1 else 's'}")
    return " ".join(parts[:2]) or "no time"


def time_of_day(clock: int) -> str:
    return f"Day {clock // DAY + 1}, {clock % DAY // HOUR:02d}:{clock % HOUR // 60:02d}"


def in_coins(amount: int, coins: Sequence[tuple[str, int]]) -> str:
    """“12 gp 5 sp”, from a count of the smallest coin."""
    parts: list[str] = []
    ordered = sorted(coins, key=lambda coin: -coin[1])
    for name, value in ordered:
        count, amount = divmod(amount, value)
        is_one = count == 1 and len(name) > 3 and not name.endswith("ss")  # “1 mark”, but “1 gs” and “1 brass”
        parts += [f"{count:,} {name.removesuffix('s') if is_one else name}"] if count else []
    return " ".join(parts) or (f"0 {ordered[0][0]}" if ordered else f"{amount:,}")


def slug(words: str) -> str:
    """How a kind or a group is written in a formula."""
    return "_".join(words.lower().split())
