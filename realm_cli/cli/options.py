"""Options that several commands take. Each defaults to None, which leaves it to the settings."""

from typing import Annotated

import typer

ModelOption = Annotated[
    str | None,
    typer.Option(
        "--model", "-m", help="A name from `realm models`, a GGUF file, or a Hugging Face repository."
    ),
]
ServerOption = Annotated[
    str | None,
    typer.Option(
        "--server", metavar="URL", help="Run --model on this server. It is sent passages of your documents."
    ),
]
StrategyOption = Annotated[
    str | None, typer.Option("--strategy", help="How to answer; `realm strategies` lists the ways.")
]
EffortOption = Annotated[
    str | None, typer.Option("--effort", help="How much to read and think: quick, normal or thorough.")
]
VerboseOption = Annotated[
    bool, typer.Option("--verbose", "-v", help="Show every step's signals and cost, and all the evidence.")
]
DraftModelOption = Annotated[
    str | None,
    typer.Option("--draft-model", help="The smaller, local model that drafts for speculative-rag."),
]
HopsOption = Annotated[
    int | None, typer.Option("--hops", help="How many links a search follows; 0 for none.")
]
HopMethodOption = Annotated[
    str | None, typer.Option("--hop-method", help="How a search hops: links (the default), treehop or both.")
]
ThresholdOption = Annotated[
    float | None,
    typer.Option("--threshold", help="Pause at this uncertainty, from 0 to 1, in place of a fitted policy."),
]
MaxPausesOption = Annotated[int | None, typer.Option("--max-pauses", help="Pause at most this often.")]
MaxThinkingOption = Annotated[
    int | None, typer.Option("--max-thinking", help="Close the reasoning after this many tokens.")
]
ThinkOption = Annotated[
    bool | None,
    typer.Option("--think/--no-think", help="Whether a thinking model thinks before it answers."),
]
PathOption = Annotated[
    list[str] | None,
    typer.Option("--path", metavar="GLOB", help="Look only in these files or folders of the indexed folder."),
]
TypeOption = Annotated[
    list[str] | None,
    typer.Option("--type", metavar="EXT", help="Look only in files of this type, such as pdf."),
]
SinceOption = Annotated[
    str | None,
    typer.Option(
        "--since", metavar="DATE", help="Look only in what is dated this day, month or year, or later."
    ),
]
UntilOption = Annotated[
    str | None,
    typer.Option(
        "--until", metavar="DATE", help="Look only in what is dated this day, month or year, or earlier."
    ),
]
