"""The two ways in which a check fails, and the limits that keep it from exhausting the machine.

Exact arithmetic lets a few bytes stand for a great deal of work. So wherever the numbers built can
outgrow the answer itself, their size is worked out first, and every long loop calls `tick`.
"""

from collections.abc import Callable

MAX_DIGITS = 200_000  # of one number
MAX_BITS = 1 << 32  # of the numbers in one list: about half a gigabyte
MAX_STEPS = 200_000_000  # multiplications, for a network or a polynomial

Tick = Callable[[], None]  # called during long work, so that a caller can stop it by raising


class CertificateError(ValueError):
    """The answer does not prove what it says."""

    place: tuple[str | int, ...] = ()  # the keys and positions that lead to the fault

    def __str__(self) -> str:
        if not self.place:
            return super().__str__()
        # A key may be a name from the answer, which must not start a line of its own.
        steps = [str(step) if str(step).isprintable() else repr(step) for step in self.place]
        return f"in {'.'.join(steps)}, {super().__str__()}"


class TooLarge(CertificateError):
    """The checker cannot finish, so the answer is neither accepted nor shown to be wrong."""


def no_limit() -> None:
    """The tick of a caller who will wait."""


def need(condition: object, fault: str) -> None:
    if not condition:
        raise CertificateError(fault)


def need_room(count: int, bits: int) -> None:
    """Refuse to work with `count` numbers of `bits` binary digits, if that is too much."""
    if 3 * bits > 10 * MAX_DIGITS or count * bits > MAX_BITS:  # a digit is under 10/3 bits
        raise TooLarge("its numbers grow too long")


def need_steps(steps: int, what: str) -> None:
    if steps > MAX_STEPS:
        raise TooLarge(f"{what} would take over {MAX_STEPS:,} multiplications")
