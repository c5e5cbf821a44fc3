"""The signatures of the public functions."""

import inspect
from typing import Literal, get_args, get_origin

import numpy as np
import pytest

import meepo
from meepo.errors import InvalidOptionError
from meepo.models.registry import get_shipped_cards

SEGMENT_FUNCTIONS = [meepo.segment, meepo.Model.segment]
NON_OPTION_PARAMETERS = {
    "self",
    "points",
    "device",
    "kernels",
    "dtype",
    "progress",
    "survey",
    "outputs",
    "unknown_options",
}


def collect_literal_values(annotation):
    if get_origin(annotation) is Literal:
        return set(get_args(annotation))
    return set().union(*map(collect_literal_values, get_args(annotation)))


@pytest.mark.parametrize("function", SEGMENT_FUNCTIONS)
def test_parameters_match_the_fields_of_options(function):
    parameters = inspect.signature(function).parameters
    assert parameters.keys() - NON_OPTION_PARAMETERS == meepo.Options.model_fields.keys()
    for name, field in meepo.Options.model_fields.items():
        assert parameters[name].default == field.default
        assert collect_literal_values(parameters[name].annotation) == collect_literal_values(field.annotation)


@pytest.mark.parametrize("function", [*SEGMENT_FUNCTIONS, meepo.load])
def test_every_parameter_is_typed_and_documented(function):
    for name, parameter in inspect.signature(function).parameters.items():
        if name != "self":
            assert parameter.annotation is not inspect.Parameter.empty
            assert f"\n    {name}: " in inspect.getdoc(function)


@pytest.mark.parametrize("name", sorted({*meepo.Options.model_fields, "misspelled"} - {"model"}))
def test_every_option_reaches_validation(name):
    """The invalid value is rejected before the model runs, so the model needs only a card."""
    model = meepo.Model(get_shipped_cards()["aerial"], network=None)
    for segment in (meepo.segment, model.segment):
        with pytest.raises(InvalidOptionError, match=name):
            segment(np.zeros((5, 3)), **{name: "invalid"})
