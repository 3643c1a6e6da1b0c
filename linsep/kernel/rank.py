"""Linear independence, by Gaussian elimination modulo a prime.

A determinant that is not zero modulo the prime is not zero. So vectors that are independent here
are independent. The converse fails only if the prime divides a determinant, and is never relied on.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from linsep.kernel.errors import Tick, need_room

Entries = dict[int, int]  # a vector, by the positions where it is not zero

RANK_PRIME = 828_122_566_398_759_713
RANK_LANE = 2 * RANK_PRIME.bit_length() + 30  # room for a billion products of two residues


def independent_vectors(vectors: Sequence[Entries], enough: int, tick: Tick) -> list[int]:
    """The places of the vectors that are no combination of earlier ones, up to `enough` of them.

    A vector's residues are the digits of one long integer, so that one multiplication scales them
    all. The rarest positions are the highest and are cleared first, which keeps sparse rows sparse.

    >>> independent_vectors([{0: 1, 1: 2}, {0: -2, 1: -4}, {1: 5}], 3, lambda: None)
    [0, 2]
    """
    uses = Counter(position for vector in vectors for position in vector)
    shifts = {position: k * RANK_LANE for k, (position, _) in enumerate(uses.most_common())}
    enough = min(enough, len(shifts))
    need_room(enough, len(shifts) * RANK_LANE // 2)
    pivots: dict[int, int] = {}  # for the shift of a leading 1, the digits below it
    found: list[int] = []
    for place, vector in enumerate(vectors):
        if len(found) >= enough:
            break
        tick()
        digits = sum((value % RANK_PRIME) << shifts[j] for j, value in vector.items())
        while digits:
            shift, lead, digits = highest_digit(digits)
            if shift in pivots:
                digits += (-lead % RANK_PRIME) * pivots[shift]
            elif lead % RANK_PRIME:
                inverse = pow(lead, -1, RANK_PRIME)
                lower = all_digits(digits)
                pivots[shift] = sum((d * inverse % RANK_PRIME) << s for s, d in lower)
                found.append(place)
                break
    return found


def highest_digit(digits: int) -> tuple[int, int, int]:
    """Its shift, its value, and the digits below it."""
    shift = (digits.bit_length() - 1) // RANK_LANE * RANK_LANE
    lead = digits >> shift
    return shift, lead, digits ^ (lead << shift)


def all_digits(digits: int) -> Iterator[tuple[int, int]]:
    while digits:
        shift, lead, digits = highest_digit(digits)
        yield shift, lead
