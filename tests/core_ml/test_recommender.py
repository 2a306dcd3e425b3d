import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_array
from sklearn.linear_model import Ridge

from core_ml.optimize import Minimizer, StochasticGradientDescent
from core_ml.recommender import CollaborativeFilter, ContentBased, cost_and_gradient, ratings_from_matrix

# The lectures' films: three romances and two action films, rated by two lovers of each, and Eve, who rated nothing.
_ = np.nan
FILMS = ratings_from_matrix([[5, 5, 0, 0, _], [5, _, _, 0, _], [_, 4, 0, _, _], [0, 0, 5, 4, _], [0, 0, 5, _, _]])
GENRES = np.array([[0.9, 0], [1, 0.01], [0.99, 0], [0.1, 1], [0, 0.9]])


@pytest.fixture
def low_rank(rng):
    """Ratings of rank 2: half to learn from and half held out."""
    Y, R = rng.normal(size=(30, 2)) @ rng.normal(size=(2, 40)), rng.random((30, 40)) < 0.5
    return ratings_from_matrix(Y, R), ratings_from_matrix(Y, ~R)


def test_three_forms_of_a_ratings_matrix():
    for form in (([[0, 4], [2, 0]], [[0, 1], [1, 0]]), ([[_, 4], [2, _]],), (csr_array([[0, 4], [2, 0]]),)):
        assert [part.tolist() for part in ratings_from_matrix(*form)] == [[[0, 1], [1, 0]], [4, 2]]


def test_content_based_agrees_with_scikit_learn():
    pairs, y = FILMS
    model = ContentBased(GENRES, lam=0.1).fit(pairs, y)
    for user in range(4):
        items, ratings = pairs[pairs[:, 1] == user, 0], y[pairs[:, 1] == user]
        expected = Ridge(0.1).fit(GENRES[items], ratings).predict(GENRES)
        assert_allclose(model.predict([[item, user] for item in range(5)]), expected)
        assert_allclose(model.predict_new_user(items, ratings), expected)


@pytest.mark.parametrize("model", [ContentBased(GENRES, lam=0.1), CollaborativeFilter(2, lam=1)])
def test_the_lectures_films(model):
    model.fit(*FILMS)
    assert model.recommend(3).tolist() == [4, 2]
    assert model.related_items(3, count=1).tolist() == [4]
    assert_allclose(model.predict([[item, 4] for item in range(5)]), [2.5, 2.5, 2, 2.25, 5 / 3])
    assert_array_equal(model.predict_new_user(), model.item_means_)
    romantic = model.predict_new_user([0, 3], [5, 0])
    assert romantic[1] > 3.5 > 1.5 > romantic[4]


@pytest.mark.parametrize("optimizer", [None, Minimizer(), StochasticGradientDescent(1, batch_size=20, epochs=30)])
def test_missing_ratings_are_recovered(optimizer, low_rank):
    train, test = low_rank
    model = CollaborativeFilter(2, lam=0.1, mean_normalize=False, optimizer=optimizer).fit(*train)
    assert model.error(*test) < 0.01 * test[1].var()


def test_alternating_and_simultaneous_descent_reach_the_courses_cost(low_rank):
    (pairs, y), _ = low_rank
    alternating = CollaborativeFilter(2, lam=2, tol=1e-10).fit(pairs, y)
    factors = np.vstack([alternating.item_features_, alternating.user_parameters_])
    cost, gradient = cost_and_gradient(factors, pairs, y - alternating.item_means_[pairs[:, 0]], 2, n_items=30)
    assert alternating.converged_ and np.abs(gradient).max() < 1e-3
    assert alternating.costs_[-1] == pytest.approx(cost)
    assert CollaborativeFilter(2, lam=2, optimizer=Minimizer()).fit(pairs, y).costs_[-1] == pytest.approx(cost)


def test_fewer_ratings_than_features_without_a_penalty():
    assert CollaborativeFilter(10, lam=0).fit(*FILMS).error(*FILMS) < 1e-12


def test_a_huge_sparse_table_with_unrated_items():
    model = CollaborativeFilter(2, n_items=100_001).fit([[0, 0], [99_999, 99_999]], [1, 5])
    assert_allclose(model.predict([[100_000, 0], [99_999, 7]]), [3, 5])


@pytest.mark.parametrize("pair", [[5, 0], [-1, 0], [0, -1], [0.5, 0]])
def test_bad_indices(pair):
    with pytest.raises(ValueError, match="whole numbers from 0"):
        CollaborativeFilter().fit(*FILMS).predict([pair])
