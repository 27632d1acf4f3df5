# A search cannot tell Cart.size() from List.size(), but the compiler can.
# For another name, add: --set new=totalCents
params: {old: size, new: total}
goal: Rename Cart.{{old}} to Cart.{{new}}
verify: sh build.sh
tasks:
  - id: definition
    scope: [core/shop/Cart.java]
    run: perl -pi -e 's/\bint \Q$ENV{old}\E\(/int $ENV{new}(/' core/shop/Cart.java
    check: grep -qF "int $new(" core/shop/Cart.java

  # The build stops at core, so the callers in app show up in a second round.
  - id: callers
    needs: [definition]
    each: {from: sh build.sh}
    run: |
      errors=$(sh build.sh 2>&1 || true)
      perl "$TROUPE_PLAN_DIR/rename-calls.pl" "$@" <<< "$errors"
    prompt: Call Cart.{{new}} in place of Cart.{{old}}. Leave other methods of that name alone.
