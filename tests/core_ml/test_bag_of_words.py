import pytest
from numpy.testing import assert_array_equal
from sklearn.feature_extraction.text import CountVectorizer

from core_ml.bag_of_words import BagOfWords, split_email
from core_ml.base import NotFittedError

MAILS = ["Buy now, buy NOW! Deals", "a deal for Zoë", "", "buy one"]


def test_the_most_frequent_words_come_first():
    words = BagOfWords(3).fit(MAILS)
    assert words.vocabulary_ == ["buy", "now", "a"]
    assert words.transform(["now or never, now"]).tolist() == [[0, 1, 0]]


def test_agrees_with_scikit_learn():
    words, theirs = BagOfWords(), CountVectorizer(binary=True, token_pattern=r"\w+")
    features, expected = words.fit_transform(iter(MAILS)), theirs.fit_transform(MAILS).toarray()
    assert sorted(words.vocabulary_) == sorted(theirs.vocabulary_)
    assert_array_equal(features, expected[:, [theirs.vocabulary_[word] for word in words.vocabulary_]])


def test_a_stemmer_joins_forms_of_a_word():
    words = BagOfWords(stemmer=lambda word: word.removesuffix("s"), vocabulary=["deal"])
    assert words.fit_transform(MAILS)[:, 0].tolist() == [1, 1, 0, 0]


def test_mail_normalisation():
    mail = "<b>Win</b> $ 100 at https://example.com/a1 or me@example.com"
    assert split_email(mail) == ["win", "dollar", "number", "at", "httpaddr", "or", "emailaddr"]


@pytest.mark.parametrize(("documents", "message"), [("one mail", "each a string"), ([1], "each"), (["?"], "one word")])
def test_bad_documents(documents, message):
    with pytest.raises(ValueError, match=message):
        BagOfWords().fit(documents)


def test_use_before_fit():
    with pytest.raises(NotFittedError):
        BagOfWords().transform(MAILS)
