import numpy as np
import pytest
import torch

from nnlib import classifier, data
from nnlib.classifier import Settings, export, from_playground
from nnlib.classifier.playground import translate
from nnlib.errors import InputError

# The test loss after 500 epochs in Playground's own engine, over 21 seeds: median and middle half.
KNOWN = {
    "": (0.0017, 0.0013, 0.0026),
    "dataset=xor&networkShape=1": (0.405, 0.386, 0.408),
    "dataset=gauss&networkShape=&noise=35": (0.095, 0.078, 0.103),
    "dataset=spiral": (0.458, 0.435, 0.473),
    "networkShape=&x=false&y=false&xSquared=true&ySquared=true": (0.0011, 0.0010, 0.0014),
    "problem=regression&regDataset=reg-gauss": (0.0184, 0.0163, 0.0189),
    "activation=relu&networkShape=4&regularization=L2&regularizationRate=0.03&noise=20": (
        0.097,
        0.092,
        0.114,
    ),
}
WHOLE = (
    "https://playground.tensorflow.org/#activation=sigmoid&regularization=L1&batchSize=30"
    "&dataset=xor&regDataset=reg-plane&learningRate=0.1&regularizationRate=3&noise=35"
    "&networkShape=8,3,2&seed=0.66230&showTestData=true&discretize=true&percTrainData=70"
    "&x=true&y=false&xTimesY=true&xSquared=false&ySquared=false&cosX=false&sinX=true&cosY=true"
    "&sinY=false&collectStats=false&problem=classification&initZero=true&hideText=false&what=ever"
)


@pytest.mark.parametrize("link", KNOWN)
def test_known_answers(link):
    median, low, high = KNOWN[link]
    runs = [classifier.train(from_playground(f"#{link}&seed=0.{seed:05}")) for seed in range(21)]
    assert low - median / 4 <= np.median([run.test.losses[-1] for run in runs]) <= high + median / 4
    assert runs[0].epochs[-1] == 500 and runs[0].problem.bounds == (-6, -6, 6, 6)


def test_a_whole_link():
    assert from_playground(WHOLE) == Settings(
        dataset="playground_xor",
        points=500,
        noise=0.35,
        train_share=0.7,
        sample=66230,
        seed=66230,
        inputs=("x1", "product", "sin_x1"),
        hidden=(8, 3, 2),
        activation="sigmoid",
        start="blank",
        optimizer="sgd",
        loss="tanh_squared",
        learning_rate=0.1,
        batch_size=30,
        steps=5_834,
        l1=3,
        prune=True,
        l2=0,
    )
    viewing = {"show_test": True, "hard": True, "hide": ()}
    assert translate(WHOLE)[1:] == (viewing, [], [])


@pytest.mark.parametrize(
    "link",
    [
        "#networkShape=3%2C2",
        " networkShape=3,2\n",
        "http://a.org/b?c=d#networkShape=3,2",
        "https://playground.tensorflow.org/%23networkShape%3D3,2",
        "#noise=0&amp;networkShape=3,2",
    ],
)
def test_any_address_or_none(link):
    assert from_playground(link) == from_playground("playground.tensorflow.org").replace(
        hidden=(3, 2)
    )


@pytest.mark.parametrize(
    "pair",
    [
        "dataset=moons",
        "activation=",
        "learningRate=fast",
        "learningRate=nan",
        "batchSize=2.5",
        "batchSize=0",
        "networkShape=1,1,1,1,1,1,1",
        "percTrainData=100",
        "seed=inf",
        "sinX=yes",
    ],
)
def test_what_cannot_be_honoured_is_named_and_spoils_nothing_else(pair):
    with pytest.raises(InputError, match=f"Playground's {pair} cannot be used"):
        from_playground(f"#{pair}")
    assert translate(f"#{pair}&noise=5").settings == from_playground("#noise=5")


def test_other_things_are_named():
    with pytest.raises(InputError, match="every input off"):
        from_playground("#x=false&y=false")
    for query in "hidden=3", "dataset=playground_xor":
        with pytest.raises(InputError, match="not a Playground link"):
            from_playground(f"http://localhost:8501/classifier?{query}")
    assert "tutorial" in translate("#tutorial=dp-neural-net-first").notes[0]


def test_hidden_controls():
    link = "#regularization=L2&regularization_hide=true&noise_hide=false&y_hide=true"
    settings, viewing, _, _ = translate(f"{link}&playButton_hide=true")
    assert (settings.inputs, set(viewing["hide"])) == (("x1",), {"l1", "x2", "play"})


def test_the_datasets_follow_their_definitions():
    def made(name, noise=0):
        dataset = data.generate(f"playground_{name}", 2_000, noise)
        return *dataset.points.T, dataset.labels

    x, y, labels = made("circle")
    radius = np.hypot(x, y)
    assert labels.sum() == 1_000 and radius[labels == 1].max() < 2.5
    assert 3.5 < radius[labels == 0].min() < radius.max() < 5
    x, y, labels = made("xor")
    assert (labels == (x * y > 0)).all() and 0.3 < np.abs([x, y]).min() < np.abs(x).max() < 5.3
    x, y, labels = made("gauss", 0.5)
    assert (x[labels == 1].mean(), y[labels == 0].var()) == pytest.approx((2, 4), rel=0.1)
    x, y, labels = made("spiral")
    radius = np.hypot(x, y)
    np.testing.assert_allclose(
        x, (2 * labels - 1) * radius * np.sin(0.7 * np.pi * radius), atol=1e-9
    )
    x, y, labels = made("plane")
    np.testing.assert_allclose(labels, (x + y) / 10)
    for x, y, label in np.transpose(made("cones"))[:200]:
        cones = [
            sign * np.sign(up) * max(0, 1 - np.hypot(x - across, y - up) / 2)
            for across, sign in ((-4, 1), (0, -1), (4, 1))
            for up in (2.5, -2.5)
        ]
        assert label == pytest.approx(max(cones, key=abs))
    for name in "circle", "xor", "plane", "cones":
        clean, noisy = made(name), made(name, 0.5)
        assert (clean[0] == noisy[0]).all() and (clean[2] != noisy[2]).any()


def test_from_zero_it_scores_as_guessing_does():
    run = classifier.train(from_playground("#initZero=true"))
    assert run.test.losses[0] == 0.5 and not run.layers[0].weights.any()


def test_l1_holds_a_weight_at_zero_for_good():
    settings = from_playground("#regularization=L1&regularizationRate=0.01")
    run = classifier.train(settings.replace(schedule=[(2_000, "l1", 0)]))
    zero = run.history[1].weights == 0
    assert zero[-1].any() and not zero[-1].all() and (zero[1:] >= zero[:-1]).all()


@pytest.mark.parametrize("link", ["#dataset=xor", "#problem=regression&noise=30"])
def test_the_loss_the_script_and_the_saved_model_agree(capsys, link):
    settings = from_playground(link).replace(steps=300)
    run = classifier.train(settings)
    dataset, rows = run.problem.dataset, run.problem.test
    outputs = run.model(torch.tensor(dataset.points[rows]).float()).detach().numpy()[:, 0]
    if dataset.regression:
        errors = outputs - dataset.labels[rows]
        explained = 1 - np.mean(errors**2) / dataset.labels[rows].var()
        assert run.test_accuracy == pytest.approx(explained, rel=1e-4)
    else:
        errors = np.tanh(outputs) - np.where(dataset.labels[rows], 1, -1)
        assert run.test_accuracy == np.mean(np.abs(errors) < 1)
    assert run.test.losses[-1] == pytest.approx(np.mean(errors**2) / 2, rel=1e-4)
    exec(export.script(run), {"__name__": "__main__"})
    assert float(capsys.readouterr().out.split()[1]) == pytest.approx(run.loss, rel=0.001)
    loaded = export.load(export.model_bytes(run), settings.replace(loss="squared"))
    assert loaded.test.losses[-1] == run.test.losses[-1]
