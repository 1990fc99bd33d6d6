"""Keep the present version's interface, and a file of each kind that it stores, beside this script.

The texts are our own, and their trees are model-labelled, by the default parser.
"""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from linorder import __version__
from released.interface import interface

TEXTS = """text,label
We loved the film that you chose.,good
They hated the meal that we cooked.,bad
The room that she booked was lovely.,good
The talk that he gave was dull.,bad
"""
GRID = """dataset = "agreement"
order = ["identity", "minla"]
seed = [0, 1]
encoder = "scratch"
embedding = 4
hidden = 4
epochs = 1
batch_size = 256
"""
TINY = "--encoder scratch --embedding 4 --hidden 4 --epochs 30 --learning-rate 0.02"
COMMANDS = (
    "reorder texts.csv --order identity -o written.conllu",
    "reorder written.conllu -o minla.conllu",
    "reorder written.conllu -o minla.jsonl",
    "reorder written.conllu --output-dir shards --shard-size 1KB",
    "measure written.conllu --output-dir measured --to csv -o measured.csv",
    "compare written.conllu --output-dir compared --to csv -o compared.csv",
    "grammar written.conllu --goal minla -o grammar.tsv",
    "reorder written.conllu --order grammar:file=grammar.tsv --to text -o grammar.txt",
    f"train labelled.csv --order grammar:file=grammar.tsv {TINY} -o model",
    "predict model written.conllu --to csv > predicted.csv",
    "experiment grid.toml -o experiment --to csv > summary.csv",
)


def freeze(folder):
    folder.mkdir()
    os.chdir(folder)
    Path("interface.txt").write_text("".join(f"{line}\n" for line in interface()))
    Path("texts.csv").write_text(TEXTS)
    header, *rows = TEXTS.splitlines()
    days = ("Today", "Then", "Again", "Now", "Later")
    Path("labelled.csv").write_text("\n".join([header, *(f"{d} {r}" for d in days for r in rows)]))
    Path("grid.toml").write_text(GRID)
    for command in COMMANDS:
        arguments, _, target = command.partition(" > ")
        line = [sys.executable, "-m", "linorder", *shlex.split(arguments)]
        output = subprocess.run(line, check=True, stdout=subprocess.PIPE).stdout
        if target:
            Path(target).write_bytes(output)
    for hidden in list(Path().glob("*/.*")):
        shutil.rmtree(hidden)
    for file in [Path("texts.csv"), Path("labelled.csv"), *Path("experiment/grid").iterdir()]:
        if file.name != "plan.json":
            file.unlink()


if __name__ == "__main__":
    freeze(Path(__file__).resolve().with_name(__version__))
