import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from logreg_tools.source.claims import evaluate_claims, find_claims, strip_claims, verify_claims


def verify_prose(prose, code, namespace):
    verify_claims(prose, code, evaluate_claims(find_claims(prose), namespace))


@pytest.mark.parametrize(
    "prose",
    [
        "It ends at 0.633<!--= 0.6334 -->.",
        "It is −2.2<!--= -2.197 --> or $-2.2$<!--= -2.197 -->.",
        "Of 9,857<!--= 9857 --> loans, 5.2%<!--= 517 / 9857 --> went bad.",
        "From 0.92 to 0.87<!--= [0.916, 0.868] -->, and 0.92 again.",
        "It swings<!--= [True, 2 > 1] -->.",
        "At rate 0.03 it is 0.06<!--= 2 * 0.03 -->.",
        "In 1986, chapter 8 had `tol=0.0007` and $w_1$.",
        "It is 42<!--= answer -->.",
    ],
)
def test_true_prose_passes(prose):
    verify_prose([prose], "", {"answer": 42})
    assert "<!--" not in strip_claims(prose)


@pytest.mark.parametrize(
    "prose",
    [
        "It ends at 0.633<!--= 0.6336 -->.",
        "It is 2.2<!--= -2.2 -->.",
        "Only 5.2%<!--= 5.2 -->.",
        "From 0.87 to 0.92<!--= [0.916, 0.868] -->.",
        "Just 0.9<!--= [0.9, 0.9] -->.",
        "It swings<!--= [True, False] -->.",
        "It is 0.7<!--= float('nan') -->.",
        "It is 0.7<!--= [] -->.",
        "No number<!--= 3 -->.",
        "The accuracy is 77%.",
    ],
)
def test_false_or_unchecked_prose_fails(prose):
    with pytest.raises(ValueError, match="disagrees"):
        verify_prose([prose], "", {})


def test_a_number_in_the_visible_code_may_be_quoted():
    verify_prose(["We use a rate of 0.03."], "sgd(learning_rate=0.03)", {})


def test_a_broken_claim_names_itself():
    with pytest.raises(NameError, match="in the claim"):
        verify_prose(["1<!--= missing -->"], "", {})


@settings(derandomize=True, deadline=None)
@given(st.floats(-1e5, 1e5), st.integers(0, 4))
def test_a_rounded_number_passes_and_its_neighbour_fails(value, decimal_count):
    verify_prose([f"It is {value:,.{decimal_count}f}<!--= {value!r} -->"], "", {})
    with pytest.raises(ValueError):
        verify_prose(
            [f"It is {value + 2 * 10**-decimal_count:,.{decimal_count}f}<!--= {value!r} -->"],
            "",
            {},
        )
