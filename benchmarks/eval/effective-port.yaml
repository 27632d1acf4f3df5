question: Which port does server.py listen on when no environment variable is set? Name that port and no other.
files:
  README.md: |
    Run server.py. It listens on port 8000.
  defaults.py: |
    SETTINGS = {"port": 8000, "workers": 2}
  site_settings.py: |
    OVERRIDES = {"port": 7342}
  server.py: |
    import os

    from defaults import SETTINGS
    from site_settings import OVERRIDES

    PORT = int(os.environ.get("PORT", {**SETTINGS, **OVERRIDES}["port"]))
check: |
  grep -qw 7342 <<<"$ANSWER"
  if grep -qw 8000 <<<"$ANSWER"; then exit 1; fi
solution: It listens on 7342 (site_settings.py:1).
