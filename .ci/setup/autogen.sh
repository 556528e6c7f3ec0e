# AutoGen (AG2), whose programs the tests run through the monitoring proxy.
autogen="${XDG_CACHE_HOME:-$HOME/.cache}/heddle-autogen"
if ! "$autogen/bin/python" -c 'import autogen, openai' 2>/dev/null; then
  python3 -c 'import ensurepip' 2>/dev/null || apt_install python3 python3-venv
  python3 -m venv --clear "$autogen"
  "$autogen/bin/pip" install --quiet --disable-pip-version-check 'autogen[openai]==0.14.1'
fi
export HEDDLE_TEST_AUTOGEN="$autogen/bin/python"
