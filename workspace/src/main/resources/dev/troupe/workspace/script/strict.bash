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

# Follows a negated pipeline. Arguments: a letter for each stage, the pipeline's status, then that of each stage.
#   c  the pipeline is a condition of if or while, where any status is an answer
#   s  the stage is a search, such as grep, which exits with 2 or more if it could not search
#   p  any other program
troupe_negated() {
  local kinds=$1 result=$2 status
  shift 2
  for status; do
    case ${kinds:0:1}$status in
      c* | ?[01] | ?141) ;;
      s* | p12[67]) return $status ;;
    esac
    kinds=${kinds:1}
  done
  if (($# > 1)); then result=$((${!#} == 0)); fi
  return $result
}

# Runs xargs or find, which gives one status for all batches of a search, and returns the status of a single search.
# Each batch reports its own status on descriptor 9. Arguments: s or p as above, then the command.
troupe_batches() {
  local kind=$1 word waiting=1 statuses status result=1 failure=0 words=()
  shift
  for word; do
    case $waiting${word##*/} in
      1grep | 1[ef]grep | 1rg | 1git | 1sh | 1bash) words+=(sh -c 'eval "$TROUPEBATCH"' sh) && waiting=0 ;;
    esac
    words+=("$word")
  done
  if ((waiting)); then
    env "$@"
    return
  fi
  { statuses=$(env 'TROUPEBATCH="$@" 9>&-; echo $? >&9' "${words[@]}" 9>&1 >&8 8>&-) || failure=$?; } 8>&1
  for status in $statuses; do
    case $status in
      0 | 141) result=0 ;;
      1) ;;
      *) failure=$status ;;
    esac
  done
  case $kind$result$failure in
    ??0 | ??141) return $result ;;
    ??12[67]) return $failure ;;
    p0*) return 0 ;;
    *) return 2 ;;
  esac
}

# Starts the substitution in test -z "$(...)", where a missing program would look like one that found nothing.
troupe_must_exist() { trap 'case $? in 127) echo "not found" ;; esac' EXIT; }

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
