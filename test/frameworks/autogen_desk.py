"""The same help desk in AutoGen: with AG2's group chat, or with Microsoft's AgentChat."""

import asyncio
import os
import sys

TASK = "Why was I charged twice this month?"


def access(name):
    url = f"{os.environ['RUN_URL']}/agents/{name}"
    return {"model": "scripted", "base_url": url, "api_key": os.environ["HEDDLE_PROXY_KEY"]}


def with_ag2():
    from autogen import ConversableAgent
    from autogen.agentchat import initiate_group_chat
    from autogen.agentchat.group import AgentTarget, OnCondition, StringLLMCondition, TerminateTarget
    from autogen.agentchat.group.patterns import DefaultPattern

    def member(name, **options):
        config = {"config_list": [{**access(name), "price": [0, 0]}], "cache_seed": None}
        return ConversableAgent(name, f"You are the {name}.", llm_config=config, human_input_mode="NEVER", **options)

    researcher = member("researcher")

    def look_up(question: str) -> str:
        """Looks a fact up."""
        return researcher.generate_reply([{"role": "user", "content": question}])

    triage, billing = member("triage"), member("billing", functions=[look_up])
    triage.handoffs.add_llm_condition(OnCondition(target=AgentTarget(billing), condition=StringLLMCondition("Bills")))
    pattern = DefaultPattern(initial_agent=triage, agents=[triage, billing], group_after_work=TerminateTarget())
    return initiate_group_chat(pattern, TASK, max_rounds=8)[0].chat_history[-1]["content"]


async def with_agentchat():
    from autogen_agentchat.agents import AssistantAgent
    from autogen_agentchat.conditions import TextMentionTermination
    from autogen_agentchat.teams import Swarm
    from autogen_agentchat.tools import AgentTool
    from autogen_ext.models.openai import OpenAIChatCompletionClient

    def member(name, **options):
        info = dict(vision=False, function_calling=True, json_output=False, structured_output=False, family="unknown")
        client = OpenAIChatCompletionClient(**access(name), model_info=info)
        return AssistantAgent(name, client, system_message=f"You are the {name}.", **options)

    billing = member("billing", tools=[AgentTool(member("researcher"))], reflect_on_tool_use=True)
    team = Swarm([member("triage", handoffs=["billing"]), billing], termination_condition=TextMentionTermination("refund"))
    return (await team.run(task=TASK)).messages[-1].content


answer = with_ag2() if sys.argv[1] == "ag2" else asyncio.run(with_agentchat())
assert "refund" in answer, answer
