import pytest

from chartdata.spelling import known_words, suggestions


@pytest.mark.parametrize(
    ("read", "meant"),
    [("Mazambique", "Mozambique"), ("Low incomc", "Low income"), ("GERMAMY", "GERMANY"), ("lreland", "Ireland")],
)
def test_a_near_miss_suggests_the_word(read, meant):
    assert meant in suggestions(read)
    assert known_words(meant) == known_words(read) + 1


def test_known_words_and_numbers_are_left_alone():
    assert suggestions("Low income 2019") == []
