"""An OpenAI Agents SDK help desk: triage hands off to billing, which has a researcher as a tool."""

import asyncio
import os
import sys

from agents import Agent, OpenAIResponsesModel, Runner, handoff, set_default_openai_client, set_tracing_disabled
from agents.extensions.handoff_filters import remove_all_tools
from openai import AsyncOpenAI

TASK = "Why was I charged twice this month?"
way = sys.argv[1]


def client(path=""):
    return AsyncOpenAI(base_url=os.environ["RUN_URL"] + path, api_key=os.environ["HEDDLE_PROXY_KEY"])


def member(name, **options):
    model = "scripted" if way == "unnamed" else OpenAIResponsesModel("scripted", client(f"/agents/{name}"))
    return Agent(name=name, instructions=f"You are the {name}.", model=model, **options)


async def main():
    set_tracing_disabled(True)
    set_default_openai_client(client())
    billing = member("billing", tools=[member("researcher").as_tool("look_up", "Looks a fact up")])
    triage = member("triage", handoffs=[handoff(billing, input_filter=remove_all_tools if way == "filtered" else None)])
    if way == "streamed":
        result = Runner.run_streamed(triage, TASK)
        async for _ in result.stream_events():
            pass
    else:
        result = await Runner.run(triage, TASK, auto_previous_response_id=way == "chained")
    assert result.last_agent is billing and "refund" in result.final_output, result.final_output


asyncio.run(main())
