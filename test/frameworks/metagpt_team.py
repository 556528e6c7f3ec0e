"""A MetaGPT team with one base URL, whose roles wrap their history in prompts of their own, and stream."""

import asyncio
import os
import re
from pathlib import Path

import yaml

llm = {"api_type": "openai", "model": "scripted", "base_url": os.environ["RUN_URL"], "api_key": os.environ["HEDDLE_PROXY_KEY"]}
Path("config").mkdir()
# Counting tokens would download a vocabulary.
Path("config/config2.yaml").write_text(yaml.safe_dump({"llm": {**llm, "calc_usage": False}}))
os.environ["METAGPT_PROJECT_ROOT"] = os.getcwd()

# MetaGPT reads its config when it is imported.
from metagpt.actions import Action, UserRequirement
from metagpt.roles import Role
from metagpt.team import Team


class WriteCode(Action):
    async def run(self, history):
        reply = await self._aask(f"Do what the latest of these asks, in one block of Python:\n{history}")
        return re.search(r"```python\n(.*)```", reply, re.DOTALL).group(1)


class WriteTests(Action):
    async def run(self, history):
        return await self._aask(f"Context: {history}\nWrite tests for it.")


class Review(Action):
    async def run(self, history):
        return await self._aask(f"Context: {history}\nName one fault in the tests.")


def role(name, action, *watched):
    member = Role(name=name, profile=name.lower(), goal="ship working code")
    member.set_actions([action])
    member._watch(watched)
    return member


team = Team()
team.hire([role("Coder", WriteCode, UserRequirement), role("Tester", WriteTests, WriteCode, Review), role("Reviewer", Review, WriteTests)])
asyncio.run(team.run(n_round=4, idea="Write a function that doubles a number."))
