question: >-
  report.average([2, 4, 6]) gives 2.0 and should give 4.0. Which function has the bug? Give its name, and the faulty line
  as path:line.
files:
  report.py: |
    from maths.counting import how_many
    from maths.sums import add_up


    def average(values):
        return add_up(values) / how_many(values)
  maths/counting.py: |
    def how_many(values):
        return len([value for value in values if value is not None])
  maths/sums.py: |
    def add_up(values):
        result = 0
        for index in range(len(values) - 1):
            result += values[index]
        return result
check: |
  grep -q add_up <<<"$ANSWER"
  grep -qE 'sums\.py:3([^0-9]|$)' <<<"$ANSWER"
solution: add_up leaves out the last value, at maths/sums.py:3.
