"""An AgentVerse simulation with one base URL, which sends each agent the whole chat as a system prompt."""

import os
from pathlib import Path

import yaml

os.environ["OPENAI_API_BASE"] = os.environ["RUN_URL"]
os.environ["OPENAI_API_KEY"] = os.environ["HEDDLE_PROXY_KEY"]

# AgentVerse reads those variables when it is imported.
from agentverse import Simulation


def agent(name):
    return {
        "agent_type": "conversation",
        "name": name,
        "role_description": f"the {name.lower()} of a function that doubles a number",
        "prompt_template": "You are ${agent_name}, ${role_description}.\nThe chat so far:\n${chat_history}",
        "memory": {"memory_type": "chat_history"},
        "llm": {"llm_type": "gpt-4", "model": "gpt-4"},
        "output_parser": {"type": "dummy"},
    }


environment = {"env_type": "sim-basic", "max_turns": 3, "rule": {"order": {"type": "sequential"}}}
Path("trio").mkdir()
Path("trio/config.yaml").write_text(yaml.safe_dump({"environment": environment, "agents": [agent(name) for name in ("Coder", "Tester", "Reviewer")]}))
Simulation.from_task("trio", ".").run()
