# Starts a throwaway PostgreSQL server on a free loopback port, for the suites that use HEDDLE_TEST_POSTGRES.
compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || {
  # The package would otherwise make and start a server of its own.
  apt_install postgresql-common
  sed -i 's/^#\? *create_main_cluster.*/create_main_cluster = false/' /etc/postgresql-common/createcluster.conf
  apt_install postgresql
}

# The tests start their own.
apt_install pgbouncer openssl

postgres_bin=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)
postgres_data=$(mktemp -d "$CI_TMP/postgres.XXXXXX")
postgres_port=$(node -e "const s = net.createServer().listen(0, '127.0.0.1', () => { process.stdout.write(String(s.address().port)); s.close(); })")
chown postgres "$postgres_data"

# PostgreSQL refuses to run as root.
as_postgres() { (cd / && runuser -u postgres -- "$postgres_bin/$1" -D "$postgres_data" "${@:2}" </dev/null >/dev/null); }

as_postgres initdb -U postgres -A trust -E UTF8 --no-locale --no-sync
as_postgres pg_ctl -w -l "$postgres_data/server.log" start \
  -o "-p $postgres_port -c listen_addresses=127.0.0.1 -c unix_socket_directories='' -c max_connections=300"
on_exit 'as_postgres pg_ctl -w -m immediate stop'

export HEDDLE_TEST_POSTGRES="postgres://postgres@127.0.0.1:$postgres_port/postgres"
