"""UDPipe 1 from file to output without leaving C++: python THIS MODEL INPUT_FORMAT FILE."""

import sys
from pathlib import Path

from ufal import udpipe

folder, layout, path = sys.argv[1:]
model = udpipe.Model.load(f"{folder}/model")
pipeline = udpipe.Pipeline(model, layout, udpipe.Pipeline.DEFAULT, udpipe.Pipeline.NONE, "conllu")
sys.stdout.write(pipeline.process(Path(path).read_text("utf-8")))
