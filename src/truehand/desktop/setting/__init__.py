"""Leaving a control with a value, whatever its kind. `controls.set_value` is the way in."""
