goal: The default timeout is 30 seconds. Make it 45 in client.py and in README.md. The cache's 30 stays.
verify: python3 -B -c 'import client'
files:
  README.md: |
    # Fetcher

    A request times out after 30 seconds. Replies are cached for 30 minutes.
  client.py: |
    TIMEOUT_SECONDS = 30
    CACHE_MINUTES = 30


    def options(timeout=None):
        return {"timeout": timeout or TIMEOUT_SECONDS, "cache": CACHE_MINUTES * 60}
check: |
  python3 -B -c 'import client; assert client.options() == {"timeout": 45, "cache": 1800}'
  grep -q '45 seconds' README.md
  grep -q '30 minutes' README.md
  if grep -q '30 seconds' README.md; then exit 1; fi
solution: |
  sed -i.bak 's/SECONDS = 30/SECONDS = 45/; s/30 seconds/45 seconds/' client.py README.md && rm ./*.bak
