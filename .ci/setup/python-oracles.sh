# NetworkX and XGBoost, which the tests of the graph attributes and the boosted trees compare against.
oracles="${XDG_CACHE_HOME:-$HOME/.cache}/heddle-python-oracles"
if ! "$oracles/bin/python" -c 'import networkx, scipy, xgboost' 2>/dev/null; then
  python3 -c 'import ensurepip' 2>/dev/null || apt_install python3 python3-venv
  python3 -m venv --clear "$oracles"
  "$oracles/bin/pip" install --quiet --disable-pip-version-check networkx==3.6.1 xgboost-cpu==3.2.0 scipy==1.17.1
fi
export HEDDLE_TEST_PYTHON="$oracles/bin/python"
