# Runs one command in a process group of its own, and kills that group. Arguments: an id, then the command.
#   stdout  the command's output
#   stderr  "exit N", once the command has ended
#   stdin   a first line asks for the kill, a second says that the JVM has found the strays.
#           The end of the stream in their place means that the JVM has died.
# A plan's params are variables too, so this one has a name that no param can have.
troupe_id=$1
shift

# Strays have left the group, but still carry the id in their environment.
kill_strays() {
  for _ in 1 2 3 4 5; do
    if [[ -e /proc/self/environ ]]; then
      strays=$(grep -lF "TROUPE_COMMAND_ID=$troupe_id" /proc/[0-9]*/environ | cut -d/ -f3)
    else
      strays=$(ps -axEww -o pid=,command= | awk -v id="$troupe_id" 'index($0, "TROUPE_COMMAND_ID=" id) { print $1 }')
    fi
    [[ $strays ]] || return
    kill -KILL $strays
  done
}

set -m
{
  # The command shares this group, and may signal it with "kill 0".
  trap : HUP INT QUIT TERM USR1 USR2
  TROUPE_COMMAND_ID=$troupe_id "$@" 2>&1 3>&-
  echo "exit $?" >&3
} </dev/null 3>&2 2>/dev/null &
group=$!
set +m
trap '' HUP INT QUIT TERM
exec >/dev/null 2>&1
PATH=/usr/bin:/bin:$PATH

read -r _
kill -KILL -- "-$group"
[[ -e /proc/self/environ ]] || kill_strays
read -r _ || kill_strays
