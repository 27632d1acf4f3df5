goal: Rename the function total to subtotal, with all its uses. grand_total and the "total" key keep their names.
verify: python3 -B -c 'import cart, invoice'
files:
  prices.py: |
    def total(items):
        return sum(price * count for price, count in items)


    def grand_total(items, shipping):
        return total(items) + shipping
  cart.py: |
    from prices import total


    def summary(items):
        return {"lines": len(items), "total": total(items)}
  invoice.py: |
    import prices


    def tax(items):
        return prices.total(items) // 5
check: |
  python3 -B - <<'END'
  import cart, invoice, prices
  items = [(10, 2), (5, 1)]
  assert prices.subtotal(items) == 25 and prices.grand_total(items, 3) == 28
  assert cart.summary(items) == {"lines": 2, "total": 25} and invoice.tax(items) == 5
  assert not hasattr(prices, "total") and not hasattr(cart, "total")
  END
solution: |
  sed -i.bak -E 's/([ .])total(\(|$)/\1subtotal\2/' ./*.py && rm ./*.bak
