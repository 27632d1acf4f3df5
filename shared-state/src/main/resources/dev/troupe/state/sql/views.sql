-- The documented tables. Users rely on these columns, so you may add one, but never rename or remove one.
-- SqlSchema replaces each call of iso with plain SQL. In the user's views it replaces each call of turn too.

create view runs as
select run, status, mode, goal, reason, iso(time) as time, millis, base, tip,
    iif(is_current(run, judged) = 'yes', verified, null) as verified,
    input_tokens, cached_tokens, output_tokens, cost_usd,
    iif(is_current(run, judged) = 'yes', tests, null) as tests, warnings
from _runs;

create view tasks as
select run, id, status, limit_hit, reason, steps, millis, input_tokens, output_tokens, cost_usd, report
from _tasks indexed by sqlite_autoindex__tasks_1;

create view events as
select run, seq, iso(time) as time, agent, kind, coalesce(data, turn(e.run, e.seq)) as data
from _events e;

create view notes as
select run, seq, iso(time) as time, agent, text,
    (select json_group_array(path) from _files f where f.run = n.run and f.seq = n.seq) as files,
    exists (select 1 from _files f where f.run = n.run and f.seq = n.seq and f.id <> file_id(f.run, f.path)) as stale
from _notes n;

create view memories as
select id, iso(time) as time, text, role, source_run,
    (select json_group_array(path) from _files f where f.run = '' and f.seq = m.id) as files,
    exists (select 1 from _files f where f.run = '' and f.seq = m.id and f.id <> file_id(f.run, f.path)) as stale
from _memories m;

create view model_calls as
select run, seq, iso(time) as time, agent, model, purpose, outcome, millis,
    input_tokens, cached_tokens, output_tokens, cost_usd
from _model_calls;

create view tool_calls as
select run, seq, iso(time) as time, agent, tool, failed, millis,
    turn(c.run, c.seq) ->> ('$.reply.calls[' || position || '].arguments') as arguments,
    turn(c.run, c.result_seq) ->> '$.text' as result
from _tool_calls c;

create view file_changes as
select run, seq, iso(time) as time, task, path, change, old_path, commit_id
from _file_changes;
