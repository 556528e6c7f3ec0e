# Graphon, Dify's engine, which the tests load and run exported apps with. It needs a newer Python than Debian 12 has.
graphon="${XDG_CACHE_HOME:-$HOME/.cache}/heddle-graphon"
if ! "$graphon/bin/python" -c 'import graphon' 2>/dev/null; then
  rm -rf "$graphon"
  micromamba create --quiet --yes --prefix "$graphon" --channel conda-forge python=3.12 pip
  "$graphon/bin/pip" install --quiet --disable-pip-version-check --root-user-action=ignore graphon==0.8.0
fi
export HEDDLE_TEST_GRAPHON="$graphon/bin/python"
