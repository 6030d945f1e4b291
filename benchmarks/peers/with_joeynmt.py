"""JoeyNMT's recurrent model at Lematus's size: with_joeynmt.py TASK.json EPOCHS [sorted].

Only its model, loss and search are timed, without its data loading and logging, which favours it.
JoeyNMT batches at random; `sorted` lends it the batches of even length that Lematus uses.
"""

import json
import random
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import torch
from joeynmt.batch import Batch
from joeynmt.model import build_model
from joeynmt.search import search
from joeynmt.vocabulary import Vocabulary

PAD, BOS, EOS, SPECIALS = 1, 2, 3, 4
BATCH = 60
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")


def batch_of(pairs, is_train):
    def tensor(sequences):
        return torch.nn.utils.rnn.pad_sequence(list(map(torch.tensor, sequences)), True, PAD)

    # Both sides end in our end symbol, which gives way to JoeyNMT's.
    sources = [[s + SPECIALS for s in source[:-1]] + [EOS] for source, _ in pairs]
    targets = [[BOS] + [s + SPECIALS for s in target[:-1]] + [EOS] for _, target in pairs]
    lengths, indices = torch.tensor(list(map(len, sources))), torch.arange(len(pairs))
    batch = Batch(
        tensor(sources),
        lengths,
        None,
        tensor(targets),
        None,
        indices,
        DEVICE,
        PAD,
        EOS,
        is_train,
    )
    batch.sort_by_src_length()
    return batch


task, epochs = json.loads(Path(sys.argv[1]).read_text()), int(sys.argv[2])
torch.set_num_threads(1)
torch.manual_seed(1)
names = {f"{name}_token": f"<{name}>" for name in ("unk", "pad", "bos", "eos")}
specials = SimpleNamespace(
    **names, sep_token=None, lang_tags=[], unk_id=0, pad_id=PAD, bos_id=BOS, eos_id=EOS
)
vocabulary = Vocabulary(list(map(str, range(task["symbols"]))), specials)
side = {
    "type": "recurrent",
    "rnn_type": "gru",
    "hidden_size": 100,
    "num_layers": 2,
    "dropout": 0.2,
    "embeddings": {"embedding_dim": 300},
}
decoder = {**side, "attention": "bahdanau", "hidden_dropout": 0.2, "init_hidden": "bridge"}
model = build_model(
    {"tied_embeddings": True, "encoder": {**side, "bidirectional": True}, "decoder": decoder},
    vocabulary,
    vocabulary,
)
model.loss_function = ("crossentropy", 0.0)
model.to(DEVICE)
optimizer = torch.optim.Adam(model.parameters(), 0.003)  # learns soonest to end its outputs

pairs, seconds = task["train"], []
for epoch in range(epochs):
    random.Random(epoch).shuffle(pairs)
    if "sorted" in sys.argv:
        pairs.sort(key=lambda pair: (len(pair[1]), len(pair[0])))
    batches = [batch_of(pairs[i : i + BATCH], True) for i in range(0, len(pairs), BATCH)]
    random.Random(epoch).shuffle(batches)
    started = time.perf_counter()
    for batch in batches:
        optimizer.zero_grad()
        (model(return_type="loss", **vars(batch))[0] / batch.nseqs).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimizer.step()
    if DEVICE.type == "cuda":
        torch.cuda.synchronize()
    seconds.append(time.perf_counter() - started)
result = {"epoch_seconds": seconds}

if words := sorted(task["decode"], key=lambda pair: len(pair[1])):
    model.eval()
    started = time.perf_counter()
    for i in range(0, len(words), BATCH):
        batch = batch_of(words[i : i + BATCH], False)
        search(model, batch, batch.trg.shape[1] + 20, beam_size=12, beam_alpha=1.0)
    result["decode_seconds"] = time.perf_counter() - started
print(json.dumps(result))
