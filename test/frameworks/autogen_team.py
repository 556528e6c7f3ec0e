"""AutoGen (AG2) programs that know of Heddle only its address: a group chat, and a pair that uses a tool."""

import os
import sys

from autogen import ConversableAgent, GroupChat, GroupChatManager, register_function

TASK = "Write a function that doubles a number."


def model(agent):
    path = "" if sys.argv[1] == "unnamed" else f"/agents/{agent}"
    entry = {"model": "scripted", "base_url": os.environ["RUN_URL"] + path, "api_key": os.environ["HEDDLE_PROXY_KEY"]}
    return {"config_list": [{**entry, "price": [0, 0]}], "cache_seed": None}


def member(name):
    return ConversableAgent(name, system_message=f"You are the {name}.", llm_config=model(name), human_input_mode="NEVER")


def double(number: int) -> int:
    return number * 2


user = ConversableAgent("user", llm_config=False, human_input_mode="NEVER")

if sys.argv[1] == "tool":
    clerk = member("clerk")
    register_function(double, caller=clerk, executor=user, description="Doubles a number")
    user.initiate_chat(clerk, message="What is twice 21?", max_turns=2)
else:
    members = [user, member("coder"), member("tester"), member("reviewer")]
    chat = GroupChat(members, messages=[], max_round=4, speaker_selection_method="round_robin")
    user.initiate_chat(GroupChatManager(chat, llm_config=False), message=TASK)
