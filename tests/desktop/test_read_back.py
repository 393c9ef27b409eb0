"""Which differences between what was typed and what shows are only a matter of form."""

import pytest

from truehand.desktop.read_back import is_reformatted


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("5550100", "(555) 0100"),
        ("3.141", "$3.14"),
        ("1250", "1,250.00"),
        ("ab12", "AB 12"),
        ("2.5", "2,5"),
        ("2 cm", "0.79″"),
    ],
)
def test_a_mask_a_unit_or_rounding_is_form(typed, shown):
    assert is_reformatted(shown, typed)


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("15", "1"),
        ("150", "100"),
        ("-5", "5"),
        ("9 cm", "5.00 cm"),
        ("2.5", "25"),
        ("INV-2026-004217", "INV-2026-0"),
        ("Ada", ""),
    ],
)
def test_a_cut_a_limit_or_a_lost_sign_is_another_value(typed, shown):
    assert not is_reformatted(shown, typed)
