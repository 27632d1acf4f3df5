package: cachetools==5.5.0
goal: >
  Give every cache a method peek(key, default=None). It returns the value like get, but does not count as a use, so it never changes
  which item is evicted next. An expired item counts as absent. Add tests, and describe the method in the docs.
verify: PYTHONPATH=src python3 -B -m pytest -q -p no:cacheprovider tests
check: |
  PYTHONPATH=src python3 -B -W ignore - <<'END'
  import cachetools as c
  now = [0]
  timed = [lambda: c.TTLCache(2, 5, lambda: now[0]), lambda: c.TLRUCache(2, lambda k, v, t: t + 5, lambda: now[0])]
  for make in timed + [lambda kind=kind: kind(2) for kind in (c.Cache, c.FIFOCache, c.LFUCache, c.LRUCache, c.MRUCache)]:
      for key in "ab":
          plain, peeked = make(), make()
          for cache in plain, peeked:
              cache.update(a=1, b=2)
          assert (peeked.peek(key), peeked.peek("z"), peeked.peek("z", 7)) == ({"a": 1, "b": 2}[key], None, 7)
          assert plain.popitem() == peeked.popitem(), peeked
  for make in timed:
      cache = make()
      cache["a"] = 1
      now[0] += 9
      assert cache.peek("a") is None
  END
  git grep -q peek -- tests
  git grep -q peek -- docs
  PYTHONPATH=src python3 -B -m pytest -q -p no:cacheprovider tests
