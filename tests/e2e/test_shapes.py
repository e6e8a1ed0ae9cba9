"""Shape requests that are malformed, and so have no verdict."""
import pytest

from harness import check


@pytest.mark.parametrize("expected, said", [(">=1", '{"cmp": ">=", "value": 1}'), ("1 / 0", "divides by zero")])
def test_an_expectation_without_a_value_is_an_error_that_names_the_cause(expected, said):
    [result] = check([{"shape": {"layout": "LSE_NT", "shape": [1, 1], "expect": {"T": expected}}}])
    assert result["verdict"] == "error" and "shape.expect.T" in result["message"] and said in result["message"]
