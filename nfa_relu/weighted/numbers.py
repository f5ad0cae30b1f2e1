"""Weights as people write them. They are held as fractions, so that 0.1 + 0.2 is 0.3."""

import re
from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache
from numbers import Real
from typing import Any, cast

from nfa_relu.errors import InputError, quote

MAX_EXPONENT = 100

_NUMBER = re.compile(
    r"[-+]?(\d{1,999}/\d{1,999}|(\d{1,200}(\.\d{0,200})?|\.\d{1,200})(e[-+]?\d{1,3})?)", re.I
)
_SMALLEST, _LARGEST = Fraction(1, 10**MAX_EXPONENT), Fraction(10**MAX_EXPONENT)


def read_weight(value: object) -> Fraction:
    """A number, or text such as `0.25`, `0,25`, `1/4` or `25%`. A float is the decimal it prints as."""
    if isinstance(value, Real | Decimal | str) and not isinstance(value, bool):
        try:
            return _read(cast(Any, value))
        except (ValueError, ZeroDivisionError):
            pass
    raise InputError(
        f"{quote(value)} is not a weight. Write a number such as 0.25 or 1/3, "
        f"of a size from 1e-{MAX_EXPONENT} to 1e{MAX_EXPONENT}, or 0."
    )


@lru_cache(maxsize=4096, typed=True)
def _read(value: Any) -> Fraction:
    if isinstance(value, Fraction):
        weight = value
    else:
        text = re.sub(r"\s*/\s*", "/", str(value).strip()).replace("−", "-")
        # 1,000 could be one or a thousand, so it stays unread.
        text = text if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", text) else text.replace(",", ".")
        number = text.removesuffix("%").rstrip()
        if not _NUMBER.fullmatch(number):
            raise ValueError(text)
        weight = Fraction(number) / (100 if text.endswith("%") else 1)
    if weight and not (_SMALLEST <= abs(weight) <= _LARGEST and weight.denominator.bit_length() < 2_000):
        raise ValueError(value)
    return weight


def write_weight(weight: Fraction) -> int | float | str:
    """What `read_weight` reads back exactly: a number where one will do, and otherwise `"1/3"`."""
    if weight.denominator == 1 and abs(weight) < 2**53:
        return weight.numerator
    return float(weight) if Fraction(str(float(weight))) == weight else str(weight)


def show_number(value: float | Fraction | Decimal, digits: int = 6) -> str:
    """Rounded for reading, however small or large."""
    context = Context(prec=digits, Emin=-(10**9), Emax=10**9)
    if isinstance(value, Fraction):
        value = context.divide(Decimal(value.numerator), Decimal(value.denominator))
    rounded = context.normalize(Decimal(value))
    if rounded.is_infinite():
        return "∞"
    return f"{rounded:f}" if -5 < rounded.adjusted() < max(6, digits) else f"{rounded:e}"


def show_weight(weight: Fraction) -> str:
    """Short enough for an arrow: exact if that takes five characters or so."""
    exact = min(str(write_weight(weight)), str(weight), key=lambda text: max(4, len(text)))
    return exact if len(exact) <= 6 else show_number(weight, 3)
