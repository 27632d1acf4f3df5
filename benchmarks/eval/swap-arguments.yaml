goal: Change send(body, to) in mail.py to send(to, body), and keep every caller working as before.
verify: python3 -B -c 'import alerts, signup, digest'
files:
  mail.py: |
    def send(body, to):
        return f"To {to}: {body}"
  alerts.py: |
    from mail import send


    def disk_full():
        return send("The disk is full", "ops")
  signup.py: |
    from mail import send as deliver


    def welcome(user):
        return deliver("Welcome", user)
  digest.py: |
    import mail


    def weekly(user):
        return mail.send(to=user, body="This week")
check: |
  python3 -B - <<'END'
  import alerts, digest, inspect, mail, signup
  assert list(inspect.signature(mail.send).parameters) == ["to", "body"] and mail.send("a", "b") == "To a: b"
  assert alerts.disk_full() == "To ops: The disk is full"
  assert (signup.welcome("ann"), digest.weekly("ann")) == ("To ann: Welcome", "To ann: This week")
  END
solution: |
  sed -i.bak -E 's/(send|deliver)\(([^,=]+), ([^,=]+)\)/\1(\3, \2)/' ./*.py && rm ./*.bak
