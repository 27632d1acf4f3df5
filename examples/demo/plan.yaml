goal: Replace OldLog with Log
verify:
  - ./test.sh
  - "! git grep -nw OldLog -- src"
protect: ["test/**", test.sh]
tasks:
  # The interface comes before its callers.
  - id: api
    scope: [src/shop/log/Log.java]
    run: |
      cat > src/shop/log/Log.java <<'JAVA'
      package shop.log;

      /** Writes to the shop's log, with a method for each level. */
      public final class Log {
          private Log() {}

          public static void info(String message) {
              Sink.add("INFO " + message);
          }

          public static void warn(String message) {
              Sink.add("WARN " + message);
          }
      }
      JAVA

  # One task becomes a shard for every two files that use OldLog. The shards run side by side.
  - id: callers
    needs: [api]
    each: {glob: ["src/**/*.java", "!src/shop/log/**"], grep: OldLog, per: 2}
    run: perl -pi -e 's/OldLog\.write\(0, /Log.info(/; s/OldLog\.write\(1, /Log.warn(/; s/log\.OldLog;/log.Log;/' "$@"
    check: '! git grep -nw OldLog -- "$@"'

  - id: remove
    needs: [callers]
    scope: [src/shop/log/OldLog.java]
    run: rm src/shop/log/OldLog.java
