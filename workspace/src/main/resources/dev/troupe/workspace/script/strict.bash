# What a script that StrictScript has rewritten calls. It keeps to bash 3.2, which macOS has.
# A function that must leave $? as it was returns it, and is called with "&& :" so that -e ignores it.

# Follows a statement whose failure -e would ignore.
troupe_status() { return; }

# Starts a stage whose reader may stop early, as head does.
troupe_stage() {
  local status=$?
  trap 'exit 0' PIPE
  trap 'case $? in 141) exit 0 ;; esac' EXIT
  return $status
}

# Follows a negated pipeline. Arguments: its kind, its status, then the status of each stage.
#   condition  it is tested by if or while, where any status is an answer
#   search     its last stage is a grep, which exits with 2 or more if it could not search
#   plain      any other
troupe_negated() {
  local kind=$1 result=$2 status
  shift 2
  if [[ $kind != condition ]]; then
    for status; do
      if ((status == 126 || status == 127)); then return $status; fi
    done
    if [[ $kind == search ]] && ((status > 1)); then return $status; fi
  fi
  if (($# > 1)); then result=$((${!#} == 0)); fi
  return $result
}

# Starts the step after which nothing is left to run.
troupe_last_step() {
  local status=$?
  { : >"$TROUPE_REPORTS/.last-step"; } 2>/dev/null || :
  return $status
}

troupe_failed() {
  if [[ $- == *e* && $BASH_SUBSHELL == 0 && $2 == "$troupe_source" ]]; then
    printf '\n[troupe: line %s failed]\n' "$1" >&2
  fi
}

troupe_source=${BASH_SOURCE[0]-}
set -eE -o pipefail
