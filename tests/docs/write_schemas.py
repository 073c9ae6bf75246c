"""Writes docs/schemas from the bindings, which the program $STOWAGE_PRINT_SCHEMAS prints."""
import json
import os
import subprocess

from manual import ROOT

SCHEMAS = ROOT / "docs" / "schemas"


def laid_out(value, indent="", lists_keys=False):
    """A line for each key of a document, which starts with its description."""
    if isinstance(value, dict) and "title" not in value:
        value = dict(sorted(value.items(), key=lambda member: member[0] != "description"))
    flat = json.dumps(value)
    if not lists_keys and '"properties"' not in flat:
        return flat
    inner = indent + "  "
    if isinstance(value, list):
        lines = [laid_out(item, inner) for item in value]
    else:
        lines = [f"{json.dumps(key)}: {laid_out(item, inner, key == 'properties')}" for key, item in value.items()]
    return f"{flat[0]}\n" + ",\n".join(inner + line for line in lines) + f"\n{indent}{flat[-1]}"


def generated():
    """The text that each file should have."""
    printed = subprocess.run([os.environ["STOWAGE_PRINT_SCHEMAS"]], check=True, capture_output=True).stdout
    return {SCHEMAS / f"{kind}.schema.json": laid_out(schema) + "\n" for kind, schema in json.loads(printed).items()}


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text)
