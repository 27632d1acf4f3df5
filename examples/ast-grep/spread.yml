id: object-spread
language: JavaScript
severity: error
message: Use an object spread.
rule:
  pattern: Object.assign({}, $FIRST, $SECOND)
fix: "{ ...$FIRST, ...$SECOND }"
