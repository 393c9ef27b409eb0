"""The library's arguments and docstrings."""

import inspect

import pytest

import truehand
from truehand import Desktop, TruehandError

METHODS = {name: method for name, method in inspect.getmembers(Desktop, inspect.isroutine) if not name.startswith("_")}


def test_every_public_name_and_method_has_a_docstring():
    exported = {name: getattr(truehand, name) for name in truehand.__all__}
    undocumented = [
        name for name, value in (METHODS | exported).items() if (value.__doc__ or f"{name}(").startswith(f"{name}(")
    ]
    assert undocumented == []


def test_an_argument_of_the_wrong_type_is_refused_by_name(bench):
    functions = [getattr(bench.desktop, name) for name in METHODS] + [truehand.run, Desktop]
    for function in functions:
        parameters = inspect.signature(function).parameters
        required = {name: object() for name, parameter in parameters.items() if parameter.default is parameter.empty}
        for name in parameters:
            with pytest.raises(TruehandError) as refusal:
                function(**required | {name: object()})
            assert refusal.value.code == "bad_arguments"
            assert str(refusal.value).split()[0] in (name, *required)
    with pytest.raises(TruehandError, match="value should be a valid string, not this bool"):
        bench.desktop.wait_for("element_checked", True, target="Urgent")
