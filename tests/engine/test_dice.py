from collections import Counter

from rulebard.engine import SecretDice


def faces(secret=b"secret", who="a", purpose="check", count=0, sides=20, many=20):
    draw = SecretDice(secret).at(who, purpose, count)
    return [draw(sides) for _ in range(many)]


def test_the_recipe_never_changes():
    """A stored game rolls by it, so that an undo and a redo still agree after an upgrade."""
    assert faces() == [15, 14, 20, 7, 4, 19, 7, 19, 3, 19, 3, 15, 13, 11, 7, 3, 16, 12, 16, 4]


def test_each_part_of_the_address_matters():
    rolls = [faces(), faces(secret=b"other"), faces(who="b"), faces(purpose="save"), faces(count=1)]
    assert len({tuple(roll) for roll in rolls}) == 5


def test_faces_are_even():
    counts = Counter(faces(count=count, many=1)[0] for count in range(20_000))
    chi_square = sum((counts[face] - 1000) ** 2 / 1000 for face in range(1, 21))
    assert set(counts) == set(range(1, 21))
    assert chi_square < 43.8  # 19 degrees of freedom, p = 0.001


def test_there_is_no_modulo_bias():
    # With this many sides, a plain remainder would land in the lowest third half of the time.
    sides = 3 * 2**30
    low = sum(face <= sides // 3 for face in faces(sides=sides, many=6000))
    assert 0.31 < low / 6000 < 0.36
