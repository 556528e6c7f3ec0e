"""A ChatDev 2 workflow of three agent nodes in a row, each with its own base URL."""

import os
from pathlib import Path

import yaml
from chatdev import run_workflow


def node(name):
    config = {
        "provider": "openai",
        "name": "scripted",
        "role": f"You are the {name}.",
        "base_url": f"{os.environ['RUN_URL']}/agents/{name}",
        "api_key": "${HEDDLE_PROXY_KEY}",
    }
    return {"id": name, "type": "agent", "config": config}


graph = {
    "id": "trio",
    "start": ["coder"],
    "nodes": [node(name) for name in ("coder", "tester", "reviewer")],
    "edges": [{"from": "coder", "to": "tester"}, {"from": "tester", "to": "reviewer"}],
}
Path("trio.yaml").write_text(yaml.safe_dump({"graph": graph}))
assert run_workflow(Path("trio.yaml").resolve(), "Write a function that doubles a number.").success
