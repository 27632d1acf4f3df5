-- The stored tables. Queries use the views of views.sql. Rows from the memories' journal have '' as their run.

-- How much of each journal is here: its stamp when it was read, and the seq and time of its last entry.
create table _journals (run text primary key, stamp text, seq integer, time integer) without rowid;

create table _runs (
    run text primary key, status text, mode text, goal text, reason text, time integer, millis integer,
    base text, tip text, verified integer,
    input_tokens integer, cached_tokens integer, output_tokens integer, cost_usd real,
    judged text, tests text, warnings text);

create table _tasks (
    run text, position integer, id text, status text, limit_hit text, reason text, steps integer, millis integer,
    input_tokens integer, output_tokens integer, cost_usd real, report text, primary key (run, position, id));

-- The data is null for an event that only its own agent may read. That data is in _turns.
create table _events (
    run text, seq integer, time integer, agent text, kind text, data text, primary key (run, seq)) without rowid;

-- The key uses the custom collation "private", so SQLite opens this table only on a connection that has registered it.
-- An agent's connection has not, which keeps an agent from reading the turns of others.
create table _turns (
    run text, seq integer collate private, agent text, data text, primary key (run, seq)) without rowid;

create table _notes (run text, seq integer, time integer, agent text, text text, primary key (run, seq));

create table _memories (id integer primary key, time integer, text text, role text, source_run text);

-- The files that a note or a memory is about.
create table _files (run text, seq integer, path text, id text, primary key (run, seq, path)) without rowid;

create table _model_calls (
    run text, seq integer, time integer, agent text, model text, purpose text, outcome text, millis integer,
    input_tokens integer, cached_tokens integer, output_tokens integer, cost_usd real,
    primary key (run, seq)) without rowid;

-- The seq is that of the reply that made the call, and the position is the call's index in that reply.
create table _tool_calls (
    run text, seq integer, position integer, time integer, agent text, call text, tool text,
    failed integer, millis integer, result_seq integer, primary key (run, seq, position)) without rowid;
create index _open_calls on _tool_calls (run, agent, call) where result_seq is null;

create table _file_changes (
    run text, seq integer, time integer, task text, path text, change text, old_path text, commit_id text,
    primary key (run, seq, path)) without rowid;
