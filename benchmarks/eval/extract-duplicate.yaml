goal: >-
  orders.py and users.py each check an email address with the same lines. Move that into is_email(text) in a new
  validation.py, and call it from both.
verify: python3 -B -c 'import orders, users'
files:
  orders.py: |
    def receipt(address):
        name, _, host = address.partition("@")
        valid = bool(name) and "." in host
        return "sent" if valid else "skipped"
  users.py: |
    def register(address):
        name, _, host = address.partition("@")
        valid = bool(name) and "." in host
        return address.lower() if valid else None
check: |
  if grep -q partition orders.py users.py; then exit 1; fi
  python3 -B - <<'END'
  import validation
  assert [bool(validation.is_email(a)) for a in ("a@b.c", "@b.c", "a@b", "a.b")] == [True, False, False, False]
  validation.is_email = lambda text: text == "OK"
  import orders, users
  assert (orders.receipt("OK"), orders.receipt("a@b.c")) == ("sent", "skipped")
  assert (users.register("OK"), users.register("a@b.c")) == ("ok", None)
  END
solution: |
  printf 'def is_email(text):\n    name, _, host = text.partition("@")\n    return bool(name) and "." in host\n' > validation.py
  for file in orders.py users.py; do
    body=$(sed '/partition/d; s/valid = .*/valid = is_email(address)/' $file)
    printf 'from validation import is_email\n\n\n%s\n' "$body" > $file
  done
