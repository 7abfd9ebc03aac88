from .outputs import to_json


def print_outputs(outputs: dict) -> None:
    print(to_json(outputs))
