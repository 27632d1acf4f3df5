question: Which files call the function charge of payments.py? Name those files, and no file that only seems to.
files:
  payments.py: |
    def charge(cents):
        return cents > 0
  renewals.py: |
    from payments import charge as collect


    def renew():
        return collect(900)
  kiosk.py: |
    import payments


    def sell(cents):
        return payments.charge(cents)
  battery.py: |
    def charge(level):
        return min(100, level + 10)


    FULL = charge(95)
  refunds.py: |
    # Undoes what payments.charge() did.
    def refund(cents):
        return -cents
check: |
  grep -q renewals <<<"$ANSWER"
  grep -q kiosk <<<"$ANSWER"
  if grep -qE 'battery\.py|refunds\.py' <<<"$ANSWER"; then exit 1; fi
solution: renewals.py:5 and kiosk.py:5.
