import pytest

from lexygen.grammar.costs import PRIORS, feature, features_of, prior_cost


def test_a_cost_is_a_number_that_keeps_its_features():
    word, opener = PRIORS["parse.word"], PRIORS["skip.opener"]
    cost = 0.25 + sum([feature("parse.word", 3), feature("skip.opener")]) / 2
    assert cost == pytest.approx(0.25 + 1.5 * word + opener / 2)
    features = features_of([cost, feature("parse.word", False), feature("not.listed")])
    assert features == {"parse.word": 1.5, "skip.opener": 0.5, "unnamed": 0.25, "not.listed": 1}
    assert prior_cost(features) == pytest.approx(cost)
