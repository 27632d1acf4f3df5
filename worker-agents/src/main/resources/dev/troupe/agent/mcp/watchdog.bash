# Ends an MCP server and its process group. The first line of stdin is the server's process id.
# The end of stdin asks for the kill, and comes by itself when the JVM dies.
trap '' HUP INT QUIT TERM
PATH=/usr/bin:/bin:$PATH
read -r server || exit
read -r _

signal() {
  kill "-$1" -- "-$server" || kill "-$1" "$server"
}

is_gone_within_a_second() {
  for _ in {1..20}; do
    signal 0 || return 0
    sleep 0.05
  done
  return 1
}

# The server's own stdin has closed too, and most servers need no more than that.
is_gone_within_a_second || { signal TERM; is_gone_within_a_second; } || signal KILL
