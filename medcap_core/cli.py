"""The command line. Results go to standard output; progress and errors go to standard error."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from medcap_core import __version__
from medcap_core.errors import MedCapError

_MODEL_HELP = "default, paper, paper-no-concepts or a checkpoint folder (default: %(default)s)"
_SPLITS = ("train", "valid", "test")


def main(arguments: Sequence[str] | None = None) -> int:
    options = vars(_parser().parse_args(arguments))
    # Each command imports only what it needs, so that none waits for PyTorch without cause.
    module, function = options.pop("run").split(":")
    try:
        return int(getattr(import_module(f"medcap_core.commands.{module}"), function)(**options) or 0)
    except MedCapError as error:
        print(f"medcap: {error}", file=sys.stderr)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        print(f"medcap: {error.filename or 'error'}: {error.strerror}", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    return 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="medcap", description="Concepts and captions for radiology images. Research software, not for diagnosis."
    )
    parser.add_argument("--version", action="version", version=f"medcap {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(
        name: str, run: str, summary: str, parent: "argparse._SubParsersAction[argparse.ArgumentParser]" = commands
    ) -> argparse.ArgumentParser:
        added = parent.add_parser(name, help=summary, description=summary)
        added.set_defaults(run=run)
        return added

    app = command("app", "app:run", "start the web app on 127.0.0.1")
    app.add_argument("--port", type=int, metavar="N", help="default: 8501, or the next that is free")

    caption = command("caption", "caption:run", "give the concepts and captions of files, folders or zip archives")
    caption.add_argument("paths", nargs="+", type=Path, metavar="PATH")
    _add_model(caption)
    caption.add_argument("--json", action="store_true", dest="as_json", help="write one line of JSON for each image")
    caption.add_argument("--sr", type=Path, metavar="DIR", help="write a structured report for each DICOM file")
    _add_view(caption)

    render = command("render", "render:run", "write the picture as it is displayed, at full size")
    render.add_argument("file", type=Path, metavar="FILE")
    render.add_argument("--out", type=Path, required=True, metavar="PNG")
    _add_view(render)

    train = command("train", "train:run", "train a model; the same command resumes after an interruption")
    train.add_argument("corpus", type=Path, metavar="CORPUS")
    train.add_argument(
        "--model", default="default", metavar="M", help=f"the configuration to start from: {_MODEL_HELP}"
    )
    train.add_argument("--out", type=Path, required=True, metavar="DIR")
    train.add_argument("--settings", type=Path, metavar="TOML", help="a file of settings to change")
    train.add_argument("--set", action="append", default=[], dest="changes", metavar="KEY=VALUE", help="such as seed=1")
    train.add_argument(
        "--cache", type=Path, metavar="DIR", help="keep features and progress here, for other runs to reuse"
    )
    train.add_argument("--overwrite", action="store_true", help="replace a finished checkpoint")

    evaluate = command("evaluate", "evaluate:run", "score a model on a split of a corpus")
    evaluate.add_argument("corpus", type=Path, metavar="CORPUS")
    _add_model(evaluate)
    evaluate.add_argument("--split", default="test", choices=_SPLITS)
    evaluate.add_argument("--out", type=Path, metavar="JSON", help="write each case's results, which the app can open")
    evaluate.add_argument("--submission", type=Path, metavar="DIR", help="write ImageCLEF submission files")
    evaluate.add_argument("--json", action="store_true", dest="as_json", help="print the scores as JSON")

    corpus = commands.add_parser("corpus", help="get or convert a corpus").add_subparsers(
        required=True, metavar="COMMAND"
    )
    download = command("download", "corpus:download", "rebuild the public corpus; run it again to resume", corpus)
    download.add_argument("folder", type=Path, metavar="DIR")
    download.add_argument("--split", choices=_SPLITS, help="fetch only this split's images")
    convert = command("import", "corpus:convert", "convert a folder of images and tables", corpus)
    convert.add_argument("source", type=Path, metavar="FOLDER")
    convert.add_argument("--out", type=Path, required=True, metavar="DIR")
    convert.add_argument(
        "--table",
        action="append",
        default=[],
        type=Path,
        dest="tables",
        metavar="FILE",
        help="a further table of captions, concepts or CUI names, or MRCONSO.RRF",
    )
    convert.add_argument("--skip-bad", action="store_true", help="report bad rows and images, and import the rest")
    return parser


def _add_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", default="default", metavar="M", help=_MODEL_HELP)
    parser.add_argument("--exact", action="store_true", help="run the encoder in PyTorch and float32, more slowly")


def _add_view(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--frame", type=int, default=1, metavar="N", help="counted from 1")
    parser.add_argument(
        "--window",
        default="auto",
        metavar="W",
        help="auto, stored, brain, soft-tissue, lung, bone or CENTRE,WIDTH (write --window=-600,1500)",
    )
