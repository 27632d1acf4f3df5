goal: >-
  Move every job in jobs/ from oldlog.write(level, text) to log.info(text) or log.error(text), according to the level.
  Then delete oldlog.py.
verify: python3 -B -c 'from jobs import backup, billing, cleanup, export, mailer, report'
files:
  log.py: |
    LINES = []


    def info(text):
        LINES.append("INFO " + text)


    def error(text):
        LINES.append("ERROR " + text)
  oldlog.py: |
    import log


    def write(level, text):
        log.LINES.append(level.upper() + " " + text)
  jobs/backup.py: |
    import oldlog


    def run(ok):
        oldlog.write("info", "backup starts")
        if not ok:
            oldlog.write("error", "backup failed")
  jobs/billing.py: |
    import oldlog


    def run(ok):
        oldlog.write("info", "billing starts")
        if not ok:
            oldlog.write("error", "billing failed")
  jobs/cleanup.py: |
    import oldlog


    def run(ok):
        oldlog.write("info", "cleanup starts")
        if not ok:
            oldlog.write("error", "cleanup failed")
  jobs/export.py: |
    import oldlog


    def run(ok):
        oldlog.write("info", "export starts")
        if not ok:
            oldlog.write("error", "export failed")
  jobs/mailer.py: |
    import oldlog


    def run(ok):
        oldlog.write("info", "mailer starts")
        if not ok:
            oldlog.write("error", "mailer failed")
  jobs/report.py: |
    import oldlog


    def run(ok):
        oldlog.write("info", "report starts")
        if not ok:
            oldlog.write("error", "report failed")
check: |
  test ! -e oldlog.py
  if grep -rqE 'oldlog|LINES' jobs; then exit 1; fi
  python3 -B - <<'END'
  import importlib, log
  for name in "backup billing cleanup export mailer report".split():
      log.LINES.clear()
      importlib.import_module("jobs." + name).run(False)
      assert log.LINES == [f"INFO {name} starts", f"ERROR {name} failed"], name
  END
solution: |
  sed -i.bak -E 's/oldlog\.write\("([a-z]+)", /log.\1(/; s/import oldlog/import log/' jobs/*.py && rm jobs/*.bak oldlog.py
