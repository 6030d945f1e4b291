"""The fast network against the equations of Nematus, written out word by word, step by step."""

import numpy as np
import pytest
import torch
from torch.nn import functional

from unilemma.core.example import Example
from unilemma.systems import find_system
from unilemma.systems.lematus import batches
from unilemma.systems.lematus.system import Lematus
from unilemma.systems.neural.graphs import ReplayedUpdate, cuda_capture, on_device
from unilemma.systems.neural.hardware import tuned
from unilemma.systems.neural.optimizer import Adadelta
from unilemma.systems.settings import LematusSettings

SETTINGS = LematusSettings(embedding_size=7, state_size=5, context_width=4, embedding_scale=1)
EXAMPLES = [
    Example.of("abca", "abd", ["cd"], ["a", "bb"]),
    Example.of("d", "dddab"),
    Example.of("ba", "b", ["a"]),
]


def plain_logits(network, masks, row, source, target):
    embedding, bias = network.embedding, network.biases

    def product(name, x, *index):
        matrix, gain = network.matrices[name][index], network.gains[name][index]
        normalised = matrix / (gain * torch.sqrt((matrix**2).sum(0) + 1e-5))
        return (x * getattr(masks, name)[index][row]) @ normalised

    def gru(name, x, h, group=0):
        b = bias[name] if name == "second" else bias[name][:, group]
        wx, uh = (
            [product(f"{name}_{kind}", v, gate, group) for gate in range(3)]
            for kind, v in (("input", x), ("state", h))
        )
        r, z = (torch.sigmoid(wx[gate] + uh[gate] + b[gate]) for gate in range(2))
        inside = wx[2] + r * (uh[2] + b[2]) if name == "second" else wx[2] + b[2] + r * uh[2]
        return z * h + (1 - z) * torch.tanh(inside)

    def run(name, inputs, backwards):
        h, states = torch.zeros(SETTINGS.state_size, dtype=torch.double), []
        for x in inputs.flip(0) if backwards else inputs:
            states.append(h := gru(name, x, h, int(backwards)))
        return torch.stack(states[::-1] if backwards else states)

    f1, b1 = (
        run("lower", embedding[list(source)], False),
        run("lower", embedding[list(source)], True),
    )
    annotations = torch.cat([run("upper", b1, False) + b1, run("upper", f1, True) + f1], dim=1)
    s = q = torch.tanh(product("start", annotations.mean(0)) + bias["start"])
    e, logits = torch.zeros_like(embedding[0]), []
    for symbol in target:
        proposal = gru("first", e, s)
        hidden = torch.tanh(product("key", annotations) + bias["key"] + product("query", proposal))
        c = product("scorer", hidden)[:, 0].softmax(0) @ annotations
        s = gru("second", c, proposal)
        q = gru("third", s, q)
        o = product("read_state", s + q) + product("read_previous", e) + product("read_context", c)
        logits.append(
            embedding @ (torch.tanh(o + bias["read"]) * masks.output[row]) + bias["output"]
        )
        e = embedding[symbol]
    return torch.stack(logits)


def on_cpu(settings=SETTINGS):
    system = Lematus("abcd ", settings, seed=3)
    system.device = torch.device("cpu")
    system.network.cpu()
    return system


@pytest.fixture
def system():
    system = on_cpu()
    system.network.double()
    with torch.no_grad():
        for parameter in system.network.parameters():
            parameter += 0.2 * torch.randn_like(parameter)
    return system


@pytest.mark.parametrize(("multiple", "compiled"), [(1, False), (8, False), (1, True)])
def test_outputs_and_gradients_follow_the_equations(system, monkeypatch, multiple, compiled):
    network = system.network.train()
    masks = network.masks(len(EXAMPLES))
    monkeypatch.setattr(network, "masks", lambda rows: masks)
    sources, targets = zip(*map(system.pair, EXAMPLES))
    plain = [plain_logits(network, masks, i, *pair) for i, pair in enumerate(zip(sources, targets))]
    plain_loss = sum(
        functional.cross_entropy(p, torch.tensor(t), reduction="sum")
        for p, t in zip(plain, targets)
    )
    with tuned(compile_kernels=compiled):
        batch = batches.training_batch(sources, targets, multiple)
        logits = network(batch)
        gradients = torch.autograd.grad(
            system.task(EXAMPLES, EXAMPLES).loss(batch), network.parameters()
        )
    for row, expected in enumerate(plain):
        torch.testing.assert_close(logits[: len(expected), row], expected)
    expected = torch.autograd.grad(plain_loss / len(EXAMPLES), network.parameters())
    torch.testing.assert_close(gradients, expected)


def test_beam_search_scores_are_the_teacher_forced_ones(system):
    system.network.biases["output"].data[0] += 6  # so that an untrained network stops
    sources = list(map(system.source, EXAMPLES))
    with torch.no_grad():
        for source, hypotheses in zip(sources, system.search(sources, 4), strict=True):
            assert hypotheses
            for _, log_probability, symbols in hypotheses:
                batch = batches.inference_batch([source], [(*symbols, 0)], len(system.alphabet))
                forced = system.network(batch).log_softmax(-1).gather(2, batch.targets[..., None])
                assert log_probability == pytest.approx(float(forced.sum()), abs=1e-4)


def test_bfloat16_stays_close_to_full_precision():
    system = on_cpu(LematusSettings(embedding_scale=0.1))
    batch = batches.inference_batch(*zip(*map(system.pair, EXAMPLES)), len(system.alphabet))
    with torch.no_grad(), pytest.MonkeyPatch.context() as patch:
        logits = {}
        for dtype in (torch.bfloat16, torch.float32):
            patch.setattr(type(system.network), "dtype", dtype)
            logits[dtype] = system.network(batch)
    torch.testing.assert_close(*logits.values(), atol=0.03, rtol=0)


def test_dropout_is_inverted_and_shared_by_the_gates_only():
    mask = on_cpu(LematusSettings()).network.train().masks(200).lower_input.float()
    assert set(mask.unique().tolist()) == {0, 1.25}
    assert float(mask.mean()) == pytest.approx(1, abs=0.01)
    assert mask[0].equal(mask[1]) and not mask[0].equal(mask[2])


def test_the_papers_example_of_context():
    left, right = ["saka", "pašvaldību"], ["un", "ielu", "reģistrs"]
    token = Example.of("ceļu", "ceļš", ["to", *left], right)
    assert batches.context_of(token, 15) == ("saka pašvaldību", "un ielu reģistr")
    assert batches.context_of(token, 0) == ("", "")
    assert batches.context_of(Example.of("x", "x", "abcd", "abcd"), 4) == (" c d", "a b ")


def test_adadelta_is_pytorchs():
    ours, theirs = torch.nn.Linear(4, 3), torch.nn.Linear(4, 3)
    theirs.load_state_dict(ours.state_dict())
    optimizer, reference = (
        Adadelta(ours, SETTINGS),
        torch.optim.Adadelta(theirs.parameters(), rho=0.95),
    )
    for x in torch.randn(5, 4):
        optimizer.descend(ours(x).square().sum())
        reference.zero_grad()
        theirs(x).square().sum().backward()
        torch.nn.utils.clip_grad_norm_(theirs.parameters(), 1)
        reference.step()
    torch.testing.assert_close(ours.weight, theirs.weight)


def weights_after_updates(device, capture):
    settings = LematusSettings(embedding_size=8, state_size=8, dropout=0)
    system = on_cpu(settings)
    network = system.network.to(device).train()
    optimizer, task = Adadelta(network, settings), system.task(EXAMPLES, EXAMPLES)

    def update(batch):
        optimizer.descend(task.loss(on_device(batch, device)))

    step = ReplayedUpdate(update, device, capture) if capture else update
    rng = np.random.default_rng(0)
    for _ in range(8):
        forms = ["".join(rng.choice(list("abcd"), rng.integers(1, 7))) for _ in range(2)]
        step(batches.training_batch(*zip(*(system.pair(Example.of(f, f[:3])) for f in forms)), 8))
    assert not capture or 1 < len(step.recordings) < 8
    return optimizer.weights


def test_replayed_updates_equal_direct_ones():
    def capture(work):
        work()
        return work

    cpu = torch.device("cpu")
    assert weights_after_updates(cpu, capture).equal(weights_after_updates(cpu, None))


def test_an_update_never_reads_a_value_back():
    """Capturing needs that. Meta tensors have no values, so any such read fails."""
    system, meta = on_cpu(), torch.device("meta")
    task = system.task(EXAMPLES, EXAMPLES)
    optimizer = Adadelta(system.network.to(meta).train(), SETTINGS)
    optimizer.descend(task.loss(on_device(next(task.batches(np.random.default_rng(0))), meta)))
    assert optimizer.weights.is_meta


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_cuda_graphs_equal_eager_updates():
    cuda = torch.device("cuda")
    graphed, eager = weights_after_updates(cuda, cuda_capture()), weights_after_updates(cuda, None)
    torch.testing.assert_close(graphed, eager, atol=1e-4, rtol=0)


def symbols_of(name, token):
    system = Lematus("abc1,.- ", find_system(name).settings)
    source = system.source(token)
    return source[0], system.alphabet.decode(source)


def test_only_table_examples_keep_punctuation_and_numbers_in_a_filtered_context():
    token = Example.of("1-b", left=["a", ",", "c1"], right=["a-b", "c", "."])
    assert symbols_of("lematus20_filtered", token)[1] == "a1-bc"
    from_tables = token._replace(tags=batches.FROM_TABLES)
    assert symbols_of("lematus20_filtered", from_tables) == symbols_of("lematus20", token)
    assert symbols_of("lematus20", from_tables) == (batches.OPEN, "a , c11-ba-b c .")


def test_the_marked_system_sees_an_examples_source_and_no_context():
    token = Example.of("b", left=["a"], right=["c"])
    assert symbols_of("lematus0_marked", token) == (batches.OPEN, "b")
    from_tables = token._replace(tags=batches.FROM_TABLES)
    assert symbols_of("lematus0_marked", from_tables) == (batches.CLOSE, "b")
