package: docutils==0.21.2
goal: >
  In the Python files under test/, replace every call of self.assertEqual, assertNotEqual, assertTrue, assertFalse, assertIn and assertNotIn
  with a plain assert statement. Keep the order of the operands, the messages and the comments. Change nothing else.
# The two files that are left out expect the output of an older Pygments.
verify: |
  python3 -B -m pytest -q -p no:cacheprovider test --ignore-glob='*/test_code.py' --ignore-glob='*/test_code_long.py'
  ! git grep -nE 'self\.assert(Equal|NotEqual|True|False|In|NotIn)\(' -- 'test/*.py'
check: |
  python3 -B - <<'END'
  import ast, io, subprocess, tokenize
  def git(*words):
      return subprocess.check_output(["git", *words], text=True)
  def comments(source):
      return [t.string for t in tokenize.generate_tokens(io.StringIO(source).readline) if t.type == tokenize.COMMENT and "assert" not in t.string]
  COMPARE = {"Equal": ast.Eq, "NotEqual": ast.NotEq, "In": ast.In, "NotIn": ast.NotIn}
  class Expected(ast.NodeTransformer):
      def visit_Expr(self, node):
          name = ast.unparse(node.value.func).removeprefix("self.assert") if isinstance(node.value, ast.Call) else ""
          if name not in (*COMPARE, "True", "False"):
              return node
          first, *rest = node.value.args + [keyword.value for keyword in node.value.keywords]
          if name in COMPARE:
              first = ast.Compare(first, [COMPARE[name]()], [rest.pop(0)])
          return ast.Assert(ast.UnaryOp(ast.Not(), first) if name == "False" else first, rest[0] if rest else None)
  base = git("rev-list", "--max-parents=0", "HEAD").strip()
  assert all(path.startswith("test/") and path.endswith(".py") for path in git("diff", "--name-only", base, "HEAD").split())
  for path in git("ls-tree", "-r", "--name-only", base, "test").split():
      if path.endswith(".py"):
          old, new = git("show", f"{base}:{path}"), open(path, encoding="utf-8").read()
          assert ast.dump(Expected().visit(ast.parse(old))) == ast.dump(ast.parse(new)), path
          assert comments(old) == comments(new), path
  END
