# The case plain-asserts as a person's plan, in which agents teach a command: troupe run --plan plain-asserts-plan.yml
goal: Use plain assert statements in the tests.
verify:
  - python3 -B -m pytest -q -p no:cacheprovider test --ignore-glob='*/test_code.py' --ignore-glob='*/test_code_long.py'
tasks:
  - id: asserts
    each: {glob: "test/**/*.py", grep: 'self\.assert(Equal|NotEqual|True|False|In|NotIn)\(', per: 5}
    learn: true
    prompt: >
      Replace every call of self.assertEqual, assertNotEqual, assertTrue, assertFalse, assertIn and assertNotIn with a plain assert
      statement. Keep the order of the operands, the messages and the comments. Change nothing else.
    check: |
      python3 -c 'import ast, sys; [ast.parse(open(path, "rb").read(), path) for path in sys.argv[1:]]' "$@"
      ! grep -HnE '^[^#]*self\.assert(Equal|NotEqual|True|False|In|NotIn)\(' "$@"
