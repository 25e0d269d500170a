from decimal import Context, Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

from nnlib.wording import number


@settings(max_examples=300)
@given(st.floats(-7, 0), st.sampled_from([-1, 1]), st.integers(2, 15))
def test_a_small_number_is_rounded_as_a_decimal_is(power, sign, digits):
    value = sign * 9.9 * 10**power
    assert number(value, digits) == f"{Context(digits).normalize(Decimal(value)):f}"
