#!/usr/bin/env bash
# Runs a command beside throwaway PostgreSQL and MariaDB servers, which the SQL tests then use:
#     .ci/databases.sh .venv/bin/pytest tests/export
# They listen only on sockets in a private folder, and stop when the script ends.

# Debian keeps the servers' programs off an ordinary PATH.
find_programs() {
    local newest
    newest=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -1)
    PATH="$PATH:$newest:/usr/sbin"
}

has_postgres() { find_programs && command -v initdb >/dev/null && command -v pg_ctl >/dev/null; }
has_mariadb() { find_programs && command -v mariadbd >/dev/null && command -v mariadb >/dev/null; }

start_databases() {
    servers=$(mktemp -d)
    trap stop_databases EXIT
    # PostgreSQL refuses to run as root.
    as_owner=(env -C "$servers")
    if [ "$(id -u)" = 0 ]; then
        chown nobody "$servers"
        as_owner+=(setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups)
    fi
    if has_postgres; then start_postgres; fi
    if has_mariadb; then start_mariadb; fi
}

start_postgres() {
    logged initdb -D postgres -U id3tree --auth=trust --encoding=UTF8 --locale=C --no-sync
    logged pg_ctl -D postgres -w -o "-c listen_addresses= -c fsync=off -k $servers" start
    export ID3TREE_POSTGRES_SOCKETS=$servers
}

start_mariadb() {
    local data=(--no-defaults --datadir="$servers/mariadb") socket=$servers/mariadb.sock
    logged mariadb-install-db "${data[@]}" --auth-root-authentication-method=normal --force
    "${as_owner[@]}" mariadbd "${data[@]}" --skip-networking --socket="$socket" \
        >>"$servers/log" 2>&1 &
    mariadb_pid=$!
    for _ in {1..120}; do
        if mariadb --no-defaults --socket="$socket" -u root -e "SELECT 1" >/dev/null 2>&1; then
            export ID3TREE_MARIADB_SOCKET=$socket
            return
        fi
        sleep 0.5
    done
    fail_with_log
}

stop_databases() {
    if [ -f "$servers/postgres/postmaster.pid" ]; then
        "${as_owner[@]}" pg_ctl -D postgres -m immediate stop >/dev/null || true
    fi
    if [ -n "${mariadb_pid:-}" ]; then
        { kill "$mariadb_pid" && wait "$mariadb_pid"; } || true
    fi
    rm -rf "$servers"
}

logged() { "${as_owner[@]}" "$@" >>"$servers/log" 2>&1 || fail_with_log; }

fail_with_log() {
    cat "$servers/log" >&2
    exit 1
}

if [ "${BASH_SOURCE[0]}" = "$0" ]; then
    set -euo pipefail
    start_databases
    "$@"
fi
