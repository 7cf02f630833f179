"""`graphify ask`."""

from argparse import ArgumentParser, Namespace

from graphify.interfaces.cli.console import print_json, print_text, styled
from graphify.interfaces.cli.options import chosen_vault
from graphify.vault import cited, title_after

EXAMPLE = 'graphify ask "where do we keep the tokens?"'


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("query", nargs="+", metavar="QUESTION", help="in plain words")
    parser.add_argument("--project", metavar="P", help="answer only from the notes of this project")
    parser.add_argument("--no-model", action="store_true", help="quote the notes, though a chat model is set")


def run(options: Namespace) -> None:
    if not (question := " ".join(options.query).strip()):
        options.refuse("give a QUESTION")
    answer = chosen_vault(options).ask(question, project=options.project, model=not options.no_model)
    if options.json:
        print_json(answer)
        return
    if answer.corrected_query:
        print_text(f"Showing results for: {answer.corrected_query}")
        print()
    print_text(answer.answer)
    if answer.citations:
        print()
    for number, citation in enumerate(answer.citations, 1):
        source = cited(citation.path, citation.line) + title_after(citation.path, citation.title)
        print(styled(f"[{number}] {source}", "faint"))
