# AutoGen (AG2 and AgentChat) and the OpenAI Agents SDK, whose programs the tests run through the monitoring proxy.
autogen="${XDG_CACHE_HOME:-$HOME/.cache}/heddle-autogen"
if ! "$autogen/bin/python" -c 'import agents, autogen, autogen_agentchat, autogen_ext' 2>/dev/null; then
  python3 -c 'import ensurepip' 2>/dev/null || apt_install python3 python3-venv
  python3 -m venv --clear "$autogen"
  "$autogen/bin/pip" install --quiet --disable-pip-version-check 'autogen[openai]==0.14.1' \
    autogen-agentchat==0.7.5 'autogen-ext[openai]==0.7.5' openai-agents==0.20.0
fi
export HEDDLE_TEST_AUTOGEN="$autogen/bin/python"
