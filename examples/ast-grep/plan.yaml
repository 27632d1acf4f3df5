goal: Use an object spread in place of Object.assign({}, a, b)
verify: node --test --test-reporter=junit --test-reporter-destination="$TROUPE_REPORTS/js.xml" test/*.js
protect: ["test/**"]
tasks:
  # One rule, kept beside this plan, finds the calls, rewrites them and checks that none is left.
  - id: spread
    each:
      from: ast-grep scan --rule "$TROUPE_PLAN_DIR/spread.yml" --report-style short src
      per: 1
    run: ast-grep scan --rule "$TROUPE_PLAN_DIR/spread.yml" --update-all "$@"
    check: ast-grep scan --rule "$TROUPE_PLAN_DIR/spread.yml" "$@"
    prompt: Write each Object.assign onto a new object as an object spread.
