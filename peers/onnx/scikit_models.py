"""Fits scikit-learn's models to random data, and exports them with skl2onnx's defaults.

Usage: scikit_models.py FOLDER
"""

import sys
import warnings
from pathlib import Path

import numpy as np
import onnx
from skl2onnx import to_onnx
from skl2onnx.common.data_types import FloatTensorType
from sklearn import cluster, compose, datasets, decomposition, ensemble, impute, multiclass, naive_bayes, svm, tree
from sklearn import linear_model as linear
from sklearn import neural_network as neural
from sklearn import preprocessing as pre
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.pipeline import make_pipeline

sys.path.insert(0, str(Path(__file__).parents[2] / "src/import/samples"))
from answers import save_answers

warnings.simplefilter("ignore")
np.random.seed(1)
X, three = datasets.make_classification(200, 5, n_informative=4, n_redundant=0, n_classes=3)
# With one decimal, many rows lie exactly on a threshold of a tree.
X = np.round(X * [1, 10, 1, 100, 1] + [0, 50, 0, 0, 3], 1)
two, amount = three == 1, X @ [1, 0.1, -2, 0.01, 3] + np.random.randn(200)
two = two.astype(int)
names = np.array(["ash", "elm", "oak"])
scaled = lambda *steps: make_pipeline(pre.StandardScaler(), *steps)  # noqa: E731
few = {"n_estimators": 4, "max_depth": 3}

MODELS = {
    "logistic-two": (scaled(linear.LogisticRegression()), two),
    "logistic-texts": (scaled(linear.LogisticRegression()), names[three]),
    "logistic-numbered": (linear.LogisticRegression(), three * 10 + 3),
    "pca": (scaled(decomposition.PCA(3, whiten=True), linear.LogisticRegression()), three),
    "min-max": (make_pipeline(pre.MinMaxScaler(), linear.Lasso(0.01)), amount),
    "robust": (make_pipeline(impute.SimpleImputer(), pre.RobustScaler(), linear.Ridge()), amount),
    "two-targets": (linear.LinearRegression(), np.c_[amount, two]),
    **{
        f"normalizer-{norm}": (scaled(pre.Normalizer(norm), linear.Ridge()), amount)
        for norm in ["l1", "l2"]
    },
    "normalizer-max": (
        make_pipeline(pre.MinMaxScaler((1, 2)), pre.Normalizer("max"), linear.Ridge()),
        amount,
    ),
    "ridge-classifier": (scaled(linear.RidgeClassifier()), two),
    "sgd": (scaled(linear.SGDClassifier(loss="log_loss")), three),
    "discriminant": (LinearDiscriminantAnalysis(), three),
    "linear-svc-two": (svm.LinearSVC(), two),
    "linear-svc-three": (svm.LinearSVC(), three),
    "linear-svr": (scaled(svm.LinearSVR()), amount),
    "svc-two": (svm.SVC(kernel="linear", C=0.01), two),
    "svc-three": (svm.SVC(kernel="linear", C=0.01), three),
    "svr": (scaled(svm.SVR(kernel="linear")), amount),
    "mlp-two": (scaled(neural.MLPClassifier([6])), two),
    "mlp-tanh": (scaled(neural.MLPClassifier([6, 4], "tanh")), names[three]),
    "mlp-regressor": (scaled(neural.MLPRegressor(hidden_layer_sizes=[6], activation="logistic")), amount),
    "tree": (tree.DecisionTreeClassifier(), three),
    "tree-regressor": (scaled(tree.DecisionTreeRegressor(max_depth=4)), amount),
    "forest-two": (ensemble.RandomForestClassifier(**few), two),
    "forest-ties": (ensemble.RandomForestClassifier(4), names[three]),
    "forest-regressor": (ensemble.ExtraTreesRegressor(**few), amount),
    "boosted-two": (ensemble.GradientBoostingClassifier(**few), two),
    "boosted-three": (ensemble.GradientBoostingClassifier(**few), three),
    "boosted-regressor": (ensemble.GradientBoostingRegressor(**few), amount),
    "polynomial": (scaled(pre.PolynomialFeatures(2), linear.Ridge()), amount),
    "binarized": (make_pipeline(pre.Binarizer(threshold=0.7), linear.Ridge()), amount),
    "one-against-rest": (scaled(multiclass.OneVsRestClassifier(linear.LogisticRegression())), three),
    "naive-bayes": (scaled(naive_bayes.GaussianNB()), three),
    "k-means": (scaled(cluster.KMeans(3)), three),
    "columns": (
        make_pipeline(
            compose.make_column_transformer((pre.StandardScaler(), [0, 3]), remainder="passthrough"),
            linear.LogisticRegression(),
        ),
        two,
    ),
}


def save(name, exported):
    folder = Path(sys.argv[1]) / name
    folder.mkdir()
    onnx.save(exported, folder / "model.onnx")
    save_answers(folder, X[170:], list(names))


for name, (model, y) in MODELS.items():
    save(name, to_onnx(model.fit(X[:170], y[:170]), X[:1].astype(np.float32)))
inputs = [(name, FloatTensorType([None, 1])) for name in "abcde"]
save("input-for-each-column", to_onnx(MODELS["columns"][0], initial_types=inputs))
