goal: The flag NEW_CHECKOUT is on for good. Remove it, and the code that ran only when it was off.
verify: python3 -B -c 'import checkout, banner'
files:
  flags.py: |
    NEW_CHECKOUT = True
    DARK_MODE = False
  checkout.py: |
    import flags


    def legacy_steps():
        return ["cart", "address", "pay", "confirm"]


    def steps():
        if not flags.NEW_CHECKOUT:
            return legacy_steps()
        return ["cart", "pay"]
  banner.py: |
    import flags


    def text():
        label = "Quick checkout" if flags.NEW_CHECKOUT else "Checkout"
        return label.upper() if flags.DARK_MODE else label
check: |
  if grep -qE 'NEW_CHECKOUT|legacy_steps|address|"Checkout"' ./*.py; then exit 1; fi
  python3 -B - <<'END'
  import banner, checkout, flags
  assert (checkout.steps(), banner.text()) == (["cart", "pay"], "Quick checkout")
  flags.DARK_MODE = True
  assert banner.text() == "QUICK CHECKOUT"
  END
solution: |
  echo 'DARK_MODE = False' > flags.py
  printf 'def steps():\n    return ["cart", "pay"]\n' > checkout.py
  sed -i.bak 's/ if flags.NEW_CHECKOUT.*//' banner.py && rm ./*.bak
