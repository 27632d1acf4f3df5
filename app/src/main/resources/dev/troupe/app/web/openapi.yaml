openapi: 3.1.0
info:
  title: Troupe
  version: "1"
  description: >-
    Starts, follows and steers the runs of one repository. Routes and fields may be added; none is removed or renamed.
    A time in milliseconds counts only while a process drove the run.
security: [{token: []}]

paths:
  /api/openapi.json:
    get:
      operationId: describe
      summary: This document.
      responses:
        "200": {description: The document., content: {application/json: {schema: {type: object}}}}
        default: &error {$ref: "#/components/responses/Error"}

  /api/runs:
    get:
      operationId: listRuns
      summary: The runs, newest first, without their tasks. One whose journal cannot be read is left out.
      parameters:
        - &offset {$ref: "#/components/parameters/offset"}
        - {name: limit, in: query, description: All if absent., schema: {type: integer, minimum: 1, maximum: 1000}}
      responses:
        "200": {description: The runs., content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Run"}}}}}
        default: *error
    post:
      operationId: startRun
      summary: Starts a run as a process of its own, and answers once it is journalled.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              description: Exactly one of goal, questions and plan.
              additionalProperties: false
              properties:
                goal: {type: string}
                questions: {type: array, minItems: 1, items: {type: string}}
                plan: {type: [object, string], description: "A plan, or its text in YAML."}
                plan_only: {type: boolean, description: "Stop with the status planned, before any task starts."}
                options: {$ref: "#/components/schemas/Options", description: "Its verify runs as well as the server's and the plan's."}
                params: &params {type: object, additionalProperties: {type: string}, description: Values for the params of the plan.}
      responses: &run
        "200": {description: The run as it now stands., content: {application/json: {schema: {$ref: "#/components/schemas/Run"}}}}
        default: *error

  /api/runs/{run}:
    parameters: &ofRun [{$ref: "#/components/parameters/run"}]
    get:
      operationId: getRun
      summary: What `troupe status --json` prints.
      responses: *run

  /api/settings:
    get:
      operationId: getSettings
      summary: The settings that a new run would have.
      responses: &settings
        "200": {description: The settings., content: {application/json: {schema: {$ref: "#/components/schemas/Settings"}}}}
        default: *error

  /api/runs/{run}/settings:
    parameters: *ofRun
    get:
      operationId: getRunSettings
      summary: The settings that a resume would keep, and the plan as a text to edit.
      responses: *settings

  /api/runs/{run}/plan:
    parameters: *ofRun
    get:
      operationId: getPlan
      summary: The newest plan, with a page of its tasks and their counts. No command of the plan runs for this.
      parameters: [*offset, {$ref: "#/components/parameters/limit"}]
      responses:
        "200":
          description: The plan.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/PlanSummary"
                  - type: object
                    properties:
                      counting: {type: boolean, description: Whether files are still being counted. Ask again for the counts.}
                      settings: {$ref: "#/components/schemas/Settings"}
                      plan: {$ref: "#/components/schemas/Plan"}
        default: *error

  /api/runs/{run}/events:
    parameters: *ofRun
    get:
      operationId: followRun
      summary: The journal as server-sent events. It follows a live run, and ends once a stopped run is sent whole.
      parameters:
        - {name: Last-Event-ID, in: header, description: Only events after this seq., schema: {type: integer, minimum: 0}}
      responses:
        "200":
          description: Each `id` is a seq, and each `data` is an Event in JSON.
          content: {text/event-stream: {schema: {type: string}}}
        default: *error

  /api/runs/{run}/overview:
    parameters: *ofRun
    get:
      operationId: getOverview
      summary: The run with counts in place of its tasks. Cheap to poll.
      responses:
        "200":
          description: The overview.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Run"
                  - type: object
                    required: [mode, seq, millis, counts, kinds, models, next]
                    properties:
                      mode: {enum: [run, investigate, chat]}
                      plan: {$ref: "#/components/schemas/PlanSummary"}
                      seq: {type: integer, description: That of the last event.}
                      millis: {type: integer}
                      counts: {$ref: "#/components/schemas/Counts", description: Tasks by status.}
                      kinds: {$ref: "#/components/schemas/Counts", description: Events by kind.}
                      names: {type: array, description: The tasks and agents that the reason and the warnings name., items: {type: string}}
                      provider_wait: {$ref: "#/components/schemas/ProviderWait"}
                      duties:
                        type: array
                        description: What the agents that are at work are for.
                        items: {enum: [edit, investigate, plan, review, learn, answer]}
                      commands:
                        type: array
                        description: Up to five of the commands that are running.
                        items:
                          type: object
                          properties:
                            task: {type: [string, "null"], description: Null for setup and verify.}
                            purpose: {enum: [setup, verify, each, run, check, tool]}
                            command: {type: string}
                      next: {type: array, description: "What to do next, the main step first.", items: {$ref: "#/components/schemas/NextStep"}}
                      models:
                        type: array
                        items:
                          type: object
                          properties:
                            model: {type: string}
                            calls: {type: integer}
                            usage: &usage {$ref: "#/components/schemas/Usage"}
        default: *error

  /api/runs/{run}/agents:
    parameters: *ofRun
    get:
      operationId: listAgents
      summary: Tasks and agents as a tree. With no parent, search or status, its top level.
      parameters:
        - {name: parent, in: query, description: The shards or delegates of this one., schema: {type: string}}
        - {name: search, in: query, description: "Part of an id, at any level.", schema: {type: string}}
        - {name: status, in: query, description: "A TaskStatus, or several with commas between them. At any level.", schema: {type: string}}
        - name: order
          in: query
          description: As in the plan, or with the largest figure first. `cached` is the share of input that was cached.
          schema: {enum: [plan, tokens, calls, input, cached, output, cost]}
        - {name: reverse, in: query, description: Turns the order round., schema: {type: boolean}}
        - *offset
        - &limit {$ref: "#/components/parameters/limit"}
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  total: {type: integer}
                  millis: {type: integer, description: The run's time so far.}
                  agents: {type: array, items: {$ref: "#/components/schemas/Agent"}}
        default: *error

  /api/runs/{run}/transcript:
    parameters: *ofRun
    get:
      operationId: getTranscript
      summary: A page of what one agent saw and said, and the size of its context at every step.
      parameters:
        - {name: agent, in: query, required: true, schema: {type: string}}
        - {name: last, in: query, description: "The newest messages, in place of an offset.", schema: {type: boolean}}
        - *offset
        - *limit
      responses:
        "200":
          description: One page of messages, and all steps.
          content:
            application/json:
              schema:
                type: object
                properties:
                  agent: {$ref: "#/components/schemas/Agent"}
                  report: {type: string}
                  failure: {$ref: "#/components/schemas/TaskFailure"}
                  offset: {type: integer, description: That of the first message given.}
                  total: {type: integer}
                  steps:
                    type: array
                    items:
                      type: object
                      properties:
                        seq: {type: integer}
                        message: {type: integer, description: The offset of its reply among the messages.}
                        input_tokens: {type: integer}
                        cached_tokens: {type: integer}
                        output_tokens: {type: integer}
                        reduced: {enum: [masked, summarised, null], description: What was done to the context just before.}
                  messages:
                    type: array
                    items:
                      type: object
                      properties:
                        seq: {type: integer}
                        role: {enum: [system, user, assistant, tool, troupe], description: The model did not see those of troupe.}
                        label: {type: string}
                        text: {type: string}
                        calls: {type: array, items: {type: object}}
        default: *error

  /api/runs/{run}/failures:
    parameters: *ofRun
    get:
      operationId: listFailures
      summary: Why verify is red, and why tasks did not finish. Cancelled and skipped tasks come last.
      parameters: [*offset, *limit]
      responses:
        "200":
          description: Verify, and one page of tasks.
          content:
            application/json:
              schema:
                type: object
                properties:
                  verify:
                    type: [object, "null"]
                    description: Null unless the run's verdict is red.
                    properties:
                      commands: {type: array, items: {$ref: "#/components/schemas/CommandFailure"}}
                      messages: {type: object, description: The messages of the first new failures by test., additionalProperties: {type: string}}
                      report_label: {type: string}
                      repairs:
                        type: array
                        description: The last ten.
                        items:
                          type: object
                          properties:
                            task: {type: string}
                            status: {$ref: "#/components/schemas/TaskStatus"}
                            changed_files: {type: integer, description: How many files it landed.}
                            report: {type: string}
                  total: {type: integer}
                  tasks: {type: array, items: {$ref: "#/components/schemas/TaskFailure"}}
        default: *error

  /api/runs/{run}/outputs:
    parameters: *ofRun
    get:
      operationId: listOutputs
      summary: The tasks, shards and delegates whose commands have output.
      parameters:
        - {name: search, in: query, description: Part of an id., schema: {type: string}}
        - *offset
        - *limit
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema: {type: object, properties: {total: {type: integer}, tasks: {type: array, items: {type: string}}}}
        default: *error

  /api/runs/{run}/output:
    parameters: *ofRun
    get:
      operationId: getOutput
      summary: What `troupe logs` prints, in pages of about 32 KiB. The last page may be twice that.
      parameters:
        - {name: task, in: query, description: Setup and verify if absent. A task with no output of its own gives its first shard's., schema: {type: string}}
        - {name: page, in: query, description: The last if absent or past the end., schema: {type: integer, minimum: 1}}
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  task: {type: [string, "null"]}
                  page: {type: integer, description: 0 if there is no output.}
                  pages: {type: integer}
                  running: {type: boolean, description: Whether its last command is still running.}
                  text: {type: string}
        default: *error

  /api/runs/{run}/journal:
    parameters: *ofRun
    get:
      operationId: searchJournal
      summary: Events as a line each, newest first.
      parameters:
        - {name: agent, in: query, schema: {type: string}}
        - {name: under, in: query, description: "An agent or a task, with its shards and delegates.", schema: {type: string}}
        - {name: failed, in: query, description: Only the events that record a failure., schema: {type: boolean}}
        - {name: kind, in: query, description: "A kind such as note.added, or a family such as tool.", schema: {type: string}}
        - {name: search, in: query, description: "Literal text in any case, anywhere in an event. One request searches 20,000 events.", schema: {type: string}}
        - {name: before, in: query, description: Only events below this seq., schema: {type: integer, minimum: 0}}
        - *limit
      responses:
        "200":
          description: One page. It can be short or empty while `before` is not null.
          content:
            application/json:
              schema:
                type: object
                properties:
                  before: {type: [integer, "null"], description: "Where the next page starts, or null at the end."}
                  events:
                    type: array
                    items:
                      type: object
                      properties:
                        seq: {type: integer}
                        time: &time {type: string, format: date-time}
                        agent: &maybe {type: [string, "null"]}
                        kind: {type: string}
                        failed: {type: boolean, description: "Whether it records a failure, even one that was mended later."}
                        text: {type: string}
        default: *error

  /api/runs/{run}/journal/{seq}:
    parameters:
      - $ref: "#/components/parameters/run"
      - {name: seq, in: path, required: true, schema: {type: integer, minimum: 1}}
    get:
      operationId: getEvent
      summary: One event in full.
      responses:
        "200": {description: The event., content: {application/json: {schema: {$ref: "#/components/schemas/Event"}}}}
        default: *error

  /api/runs/{run}/changes:
    parameters: *ofRun
    get:
      operationId: listChanges
      summary: The files that the run has changed on its branch, or those of one task or agent.
      parameters:
        - &whose {name: agent, in: query, description: "Only this agent's changes, landed or not.", schema: {type: string}}
        - &ofTask {name: task, in: query, description: "Only what this task, with its shards, or this shard changed.", schema: {type: string}}
        - &byWriter {name: by, in: query, description: "Only what a model wrote, or what commands changed.", schema: {enum: [model, command]}}
        - &undone {name: undone, in: query, description: "With task, the commit that this event took off the branch.", schema: {type: integer}}
        - &inPath {name: search, in: query, description: Part of a path., schema: {type: string}}
        - &ofPattern {name: pattern, in: query, description: Only the files of the pattern with this id., schema: {type: string}}
        - *offset
        - *limit
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  total: {type: integer}
                  on_branch: {type: [boolean, "null"], description: Whether the branch holds these changes. Null for an agent that is no task.}
                  current: {type: boolean, description: "False if a live run has changed more since, which happens if its changes are slow to read."}
                  tasks: {type: array, items: {type: string}, description: "The plan's tasks that have landed something, up to 1,000."}
                  files:
                    type: array
                    items: {allOf: [{$ref: "#/components/schemas/Change"}, {$ref: "#/components/schemas/Authors"}]}
        default: *error

  /api/runs/{run}/patterns:
    parameters: *ofRun
    get:
      operationId: listPatterns
      summary: The lines that changed alike, with one example of each pattern.
      parameters:
        - *whose
        - *ofTask
        - *byWriter
        - *undone
        - *inPath
        - {name: order, in: query, schema: {enum: [commonest, rarest], default: commonest}}
        - *offset
        - *limit
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  total: {type: integer}
                  patterns:
                    type: array
                    items:
                      type: object
                      properties:
                        id: {type: string}
                        kind: {enum: [changed, removed, added, deleted, renamed, binary, mode, empty]}
                        count: {type: integer, description: How many lines changed in this way.}
                        before: {type: string}
                        after: {type: string}
                        file_count: {type: integer}
                        files: {type: array, items: {type: string}, description: The first three.}
                        unusual:
                          type: array
                          description: Up to ten lines whose change stands among other tokens than in nearly all the rest. Absent if there are none.
                          items:
                            type: object
                            properties:
                              path: {type: string}
                              before: {type: string}
                              after: {type: string}
                        more_unusual: {type: integer, description: At least so many other lines are unusual too. It comes with unusual.}
        default: *error

  /api/runs/{run}/diff:
    parameters: *ofRun
    get:
      operationId: getDiff
      summary: The patch of one changed file.
      parameters:
        - *whose
        - *ofTask
        - *byWriter
        - *undone
        - *inPath
        - *ofPattern
        - {name: path, in: query, required: true, schema: {type: string}}
      responses:
        "200":
          description: 'The patch. In a name or a line that is not UTF-8, each byte that is not ASCII is written like \xE9.'
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Change"
                  - $ref: "#/components/schemas/Authors"
                  - type: object
                    properties:
                      patch: {type: string, description: "With task or by, it has a part for each commit that changed the file."}
                      cut: {type: boolean, description: Whether it was cut at 256 KiB.}
                      added: {type: integer, description: "Lines, in the whole patch."}
                      deleted: {type: integer}
                      index: {type: [integer, "null"], description: Its place among the files that search and pattern choose.}
                      previous: {type: [string, "null"]}
                      next: {type: [string, "null"]}
        default: *error

  /api/runs/{run}/unlanded:
    parameters: *ofRun
    get:
      operationId: listUnlanded
      summary: The tasks whose changes are not on the branch.
      parameters: [*offset, *limit]
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  total: {type: integer}
                  work:
                    type: array
                    items:
                      type: object
                      properties:
                        task: {type: string}
                        status: {enum: [failed, limit, skipped, cancelled, dropped, redone, stopped]}
                        reason: {type: [string, "null"], description: "Why it ended, or the advice that a redo gave."}
                        undone: {type: [integer, "null"], description: The event that took its commit off the branch.}
        default: *error

  /api/runs/{run}/source:
    parameters: *ofRun
    get:
      operationId: getSource
      summary: Lines of a tracked file in the commit that the run started from, with known secrets redacted.
      parameters:
        - {name: path, in: query, required: true, schema: {type: string}}
        - *offset
        - *limit
      responses:
        "200":
          description: One page of lines, each cut at 2,000 characters.
          content:
            application/json:
              schema:
                type: object
                properties:
                  commit: {type: string}
                  total: {type: integer}
                  lines: {type: array, items: {type: string}}
        default: *error

  /api/runs/{run}/notes:
    parameters: *ofRun
    get:
      operationId: listNotes
      summary: The agents' notes, newest first.
      parameters: [*offset, *limit]
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  total: {type: integer}
                  notes:
                    type: array
                    items:
                      allOf:
                        - $ref: "#/components/schemas/Note"
                        - {type: object, properties: {seq: {type: integer}, agent: {type: string}, remember: {type: boolean}}}
        default: *error

  /api/runs/{run}/approve:
    parameters: *ofRun
    post:
      operationId: approve
      summary: Grants a request that waits. A paused run then needs a resume.
      requestBody: &approval
        required: true
        content:
          application/json:
            schema: {type: object, additionalProperties: false, required: [id], properties: {id: {type: string}}}
      responses: *run

  /api/runs/{run}/deny:
    parameters: *ofRun
    post:
      operationId: deny
      summary: Refuses a request that waits. A paused run then needs a resume.
      requestBody: *approval
      responses: *run

  /api/runs/{run}/tell:
    parameters: *ofRun
    post:
      operationId: tell
      summary: Gives an agent a message, which it reads with its next turn.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [agent, text]
              properties: {agent: {type: string}, text: {type: string, maxLength: 8000}}
      responses: *run

  /api/runs/{run}/cancel:
    parameters: *ofRun
    post:
      operationId: cancel
      summary: Stops one task, or with none the whole run. A live run does so a moment after the answer.
      requestBody:
        content:
          application/json:
            schema: {type: object, additionalProperties: false, properties: {task: {type: string}}}
      responses: *run

  /api/runs/{run}/resume:
    parameters: *ofRun
    post:
      operationId: resume
      summary: Continues a run that stopped. With retry, its unfinished tasks start again.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                retry: {type: boolean}
                plan: {type: [object, string], description: Replaces the unfinished tasks. Its commands count as the user's.}
                plan_only: {type: boolean, description: "For a run that was only planned: take the changes, and do not start."}
                based_on: {type: string, description: "The version of the run's settings that this edit began from. The request is refused if there is a newer one."}
                options:
                  $ref: "#/components/schemas/Options"
                  description: Each replaces the run's own. A limit that would stop the run again at once is refused.
                params: *params
      responses: *run

  /api/runs/{run}/redo:
    parameters: *ofRun
    post:
      operationId: redo
      summary: Takes a task or a shard off the branch and runs it again, in a process of its own. A refusal changes nothing.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [task]
              properties:
                task: {type: string}
                text: {type: string, maxLength: 8000, description: What to do differently. An agent then takes the task.}
      responses: *run

  /api/runs/{run}/drop:
    parameters: *ofRun
    post:
      operationId: drop
      summary: Takes a task or a shard off the branch and verifies what is left, in a process of its own. A refusal changes nothing.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [task]
              properties: {task: {type: string}}
      responses: *run

  /api/runs/{run}/onto:
    parameters: *ofRun
    post:
      operationId: moveOnto
      summary: Does what `troupe resume --onto` does, in a process of its own. A refusal changes nothing.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [ref]
              properties: {ref: {type: string, description: "A branch, a tag or a commit."}}
      responses: *run

  /api/runs/{run}/report:
    parameters: *ofRun
    get:
      operationId: getReport
      summary: The title of the pull request, and its text in Markdown. It reads the whole change.
      parameters:
        - {name: piece, in: query, description: A piece's branch. The whole run if absent., schema: {type: string}}
      responses:
        "200":
          description: The text.
          content:
            application/json:
              schema: {type: object, properties: {run: {type: string}, title: {type: string}, body: {type: string}}}
        default: *error

  /api/runs/{run}/handover:
    parameters: *ofRun
    get:
      operationId: getHandover
      summary: Whether the run can be published, its pieces, and what was pushed. No remote is asked.
      responses: &handover
        "200": {description: As it now stands., content: {application/json: {schema: {$ref: "#/components/schemas/Handover"}}}}
        default: *error

  /api/runs/{run}/split:
    parameters: *ofRun
    post:
      operationId: split
      summary: Starts a split in a process of its own, and answers at once. Follow it in the handover's `job`.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [by]
              properties:
                by: {enum: [owner, folder]}
                max_files: {type: integer, minimum: 1, maximum: 1000000}
      responses: *handover

  /api/runs/{run}/publish:
    parameters: *ofRun
    post:
      operationId: publish
      summary: Starts to push and to open draft pull requests, and answers at once. Follow it in the handover's `job`.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                remote: {type: string, default: origin}
                base: {type: string, description: The branch to merge into.}
                whole: {type: boolean, description: Publishes the run's own branch although it was split.}
      responses: *handover

  /api/runs/{run}/handover/stop:
    parameters: *ofRun
    post:
      operationId: stopHandover
      summary: Asks the split or the publish that is under way to stop.
      responses: *handover

  /api/memories:
    get:
      operationId: listMemories
      summary: What the repository remembers, newest first.
      parameters: [*offset, *limit]
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  total: {type: integer}
                  memories:
                    type: array
                    items:
                      allOf:
                        - $ref: "#/components/schemas/Note"
                        - {type: object, properties: {id: {type: integer}, role: *maybe, run: *maybe}}
        default: *error

  /api/sql:
    get:
      operationId: describeTables
      summary: The tables and some examples, as text for people.
      responses:
        "200": {description: The text., content: {application/json: {schema: {type: object, properties: {schema: {type: string}}}}}}
        default: *error
    post:
      operationId: query
      summary: Runs one read-only SQLite statement over all runs.
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, additionalProperties: false, required: [query], properties: {query: {type: string}}}
      responses:
        "200":
          description: At most 1,000 rows.
          content:
            application/json:
              schema:
                type: object
                properties:
                  columns: &texts {type: array, items: {type: string}}
                  rows: {type: array, items: {type: array, items: {type: [string, number, "null"]}}}
                  more: {type: boolean, description: Whether rows were left out.}
                  warnings: *texts
        default: *error

components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: The token that `troupe serve` printed.}
  parameters:
    run: {name: run, in: path, required: true, description: "An id, a unique start of one, or latest.", schema: {type: string}}
    offset: {name: offset, in: query, schema: {type: integer, minimum: 0, default: 0}}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
  responses:
    Error:
      description: >-
        400 bad input, or something that the run cannot do now; 401 no token; 403 a foreign Host or Origin; 404 no such
        thing; 405 no such method; 413 a body over 1 MiB; 429 too many streams; 500 git, the disk or a bug.
      content:
        application/json:
          schema: {type: object, required: [error], properties: {error: {type: string, description: The cause and the cure.}}}
  schemas:
    TaskStatus: {enum: [pending, running, done, failed, limit, skipped, cancelled, dropped]}
    Options:
      type: object
      description: Values as they are typed after the flags of the same names.
      additionalProperties: false
      properties:
        max-cost: &typed {type: [string, number]}
        max-tokens: *typed
        max-time: *typed
        max-agents: *typed
        agent-steps: *typed
        agent-cost: *typed
        agent-tokens: *typed
        agent-time: *typed
        sample: *typed
        verify: *texts
        allow: {type: array, items: {enum: [fewer-tests, known-failures]}}
    Settings:
      type: object
      properties:
        model: *maybe
        planner_model: *maybe
        stronger_model: *maybe
        budget: {type: string, description: "The limits of the whole run, in words."}
        agent_limits: {type: string, description: "The limits of each agent, in words."}
        limits: {type: object, additionalProperties: {type: string}, description: "Each limit, by its name among the Options."}
        parallel: {type: integer}
        sandbox: {type: string}
        sandbox_warning: *maybe
        network: {type: string, description: "Which commands have the network, in words."}
        approve: {enum: [ask, auto, never]}
        verify: *texts
        verify_by_flag: {type: boolean, description: "Whether a flag gave verify. If a config file did, a new run's own replaces it."}
        plan: {type: [string, "null"], description: "Only for a run: its newest plan in YAML."}
        version: {type: string, description: "Only for a run: it changes whenever the plan or verify does."}
    ApprovalItems:
      type: [array, "null"]
      items:
        type: object
        properties:
          label: {type: string, description: "Such as setup, or check of api."}
          text: {type: string}
          command: {type: boolean, description: Whether the text is a command that would run.}
    PlanSummary:
      type: object
      properties:
        state: {enum: [none, proposed, accepted]}
        tasks: {type: integer}
        plan_only: {type: boolean, description: Whether the run stops at its plan and waits to be started.}
    Plan:
      type: [object, "null"]
      description: Its setup, copy, protect and allow are those in force, wherever they were given.
      properties:
        by: {enum: [user, planner, repository]}
        goal: {type: string}
        guide: {type: string}
        keep_changes: {type: boolean}
        keep_green: {type: boolean}
        setup: {type: [object, "null"], properties: {run: {type: string}, when: *texts, network: {type: [boolean, "null"]}}}
        params: {type: [object, "null"], additionalProperties: {type: string}}
        assumptions: *texts
        copy: *texts
        protect: *texts
        allow: *texts
        needs_approval: {$ref: "#/components/schemas/ApprovalItems"}
        trial:
          type: array
          description: What failed when the planner's plan was tried.
          items: {type: object, properties: {summary: {type: string}, advice: {type: [string, "null"]}, output: {type: string}}}
        trial_seen: {type: boolean, description: Whether the planner has answered the result of a trial.}
        totals:
          type: object
          description: Sums over all tasks. Files and shards are those of the sharded tasks that have not started.
          properties:
            files: {type: integer}
            shards: {type: integer}
            uncounted: {type: integer, description: The sharded tasks that those sums leave out.}
            need_model: {type: integer, description: The tasks that have no command.}
            may_need_model: {type: integer, description: The tasks that have a command and a prompt.}
        warnings: *texts
        tasks:
          type: array
          items:
            type: object
            description: The keys of a task as a plan file has them, and its counts.
            additionalProperties: {type: [string, boolean, object, array], items: {type: string}}
            properties:
              id: {type: string}
              each: {type: object}
              limits: {type: object}
              shards: {type: [integer, "null"], description: "Null if the task has no each, or is not counted."}
              files: {type: [integer, "null"]}
              uncounted: {type: [string, "null"], description: Says which command has to run before the counts are known.}
              ran:
                type: [object, "null"]
                description: The earlier version whose result is on the branch, if the plan changed the task after that was done.
                properties:
                  shards: {type: [integer, "null"], description: How many shards ran an earlier version.}
                  yaml: {type: string}
              learnt:
                type: [object, "null"]
                properties:
                  run: {type: string}
                  shards: {type: integer, description: Those that the command finished with no model.}
                  files_by_command: {type: integer}
                  files_by_model: {type: integer}
    Counts: {type: object, additionalProperties: {type: integer}}
    Usage:
      type: object
      properties:
        input_tokens: {type: integer, description: Cached ones included.}
        cached_tokens: {type: integer}
        output_tokens: {type: integer}
        cost_usd: {type: [number, "null"], description: Null if a price is unknown.}
    Run:
      type: object
      required: [run, status, branch, goal, started, base, commit, reason, verified, checks, tests, warnings, summary, citations, approvals, usage]
      properties:
        run: {type: string}
        status: {enum: [planned, running, succeeded, failed, paused, interrupted, cancelled]}
        branch: *maybe
        goal: {type: string}
        started: *time
        base: {type: string}
        commit: *maybe
        reason: *maybe
        verified: {type: [boolean, "null"]}
        checks:
          type: array
          items: {type: object, properties: {command: {type: string}, exit: {type: integer}, passed: {type: boolean}, by: {enum: [user, planner, repository]}}}
        tests:
          type: [object, "null"]
          description: From the JUnit XML reports of verify. Each list holds up to 1,000 names.
          properties:
            base: &testCounts {type: object, properties: {passed: {type: integer}, failed: {type: integer}, skipped: {type: integer}}}
            result: *testCounts
            new_failures: &testNames {type: array, items: {type: string}}
            known_failures: *testNames
            lost: *testNames
        warnings: {type: array, items: {type: string}}
        summary: {type: string}
        learnt:
          type: array
          items: {type: object, properties: {task: {type: string}, run: {type: string}}}
        estimate:
          type: [object, 'null']
          description: What the remaining shards will cost, while the run is paused after a sample.
          properties: {shards: {type: integer}, tokens: {type: integer}, cost_usd: {type: [number, 'null']}}
        citations:
          type: array
          items: {type: object, properties: {path: {type: string}, line: {type: integer}, valid: {type: boolean}, text: {type: [string, "null"]}}}
        assumptions: {type: array, items: {type: string}}
        review:
          type: [object, "null"]
          properties:
            summary: {type: string}
            finished: {type: boolean}
            findings:
              type: array
              items: {type: object, properties: {path: {type: string}, line: {type: [integer, "null"]}, text: {type: string}}}
        tasks:
          type: array
          description: Absent from the list of runs and from the overview.
          items:
            type: object
            properties:
              id: {type: string}
              status: &status {$ref: "#/components/schemas/TaskStatus"}
              limit: {enum: [steps, time, tokens, cost, null]}
              reason: *maybe
              steps: {type: integer}
              report: {type: string}
              work: *maybe
              node: {type: [string, "null"], description: "The cluster's node on which it runs, or ran last."}
        nodes:
          type: array
          description: The cluster's nodes that serve the run now.
          items: {type: object, properties: {node: {type: string}, slots: {type: integer}}}
        approvals:
          type: array
          items:
            type: object
            properties:
              id: {type: string}
              agent: {type: string}
              command: {type: string}
              why: {type: string, description: Only in the overview.}
              items: {$ref: "#/components/schemas/ApprovalItems", description: "Only in the overview. Null unless a plan is to be approved."}
        usage: *usage
        notices: {type: array, items: {type: string}, description: "Only when a run is started: warnings, such as changes that it leaves out."}
    ProviderWait:
      type: [object, "null"]
      description: Null unless model calls are failing and being retried.
      properties:
        agents: {type: integer, description: How many wait.}
        model: {type: string}
        error: {type: string}
        since: *time
    CommandFailure:
      type: [object, "null"]
      properties:
        heading: {type: string, description: What failed and how.}
        command: *maybe
        line: {type: [string, "null"], description: "Which line failed, if the command has several."}
        output: {type: string, description: Its middle may be cut.}
        log: {type: [string, "null"], description: "The task whose output holds all of it, or null for setup and verify."}
    TaskFailure:
      type: [object, "null"]
      properties:
        task: {type: string}
        status: *status
        reason: {type: string}
        names: {type: array, description: The tasks that the reason and the heading name., items: {type: string}}
        files: {type: [string, "null"], description: The first of a shard's files.}
        command: {$ref: "#/components/schemas/CommandFailure"}
        changed_files: {type: integer, description: How many files it changed and did not land.}
        report: {type: [string, "null"], description: What the model said of its work.}
        report_label: {type: string}
        advice: *maybe
    NextStep:
      type: object
      required: [kind, purpose, command, arguments]
      properties:
        kind:
          enum: [approve, name_model, run_plan, resume, verify, retry, allow, change_verify, diff, catch_up, report, transcript, logs,
                 diff_patterns, diff_by_model, publish, split, apply, journal]
        purpose: {type: string}
        command: {type: string, description: The command that does it in a terminal.}
        arguments:
          type: object
          properties:
            id: {type: string, description: The request for approval.}
            task: {type: string}
            retry: {type: boolean}
            limits: {type: object, description: 'Suggested limits by option, as in {"max-cost": "4"}.', additionalProperties: {type: string}}
            allow: *texts
            onto: {type: string, description: The ref that has moved.}
            commits: {type: integer, description: How far it has moved.}
            remote: {type: string}
            by: {type: string}
    Agent:
      type: object
      description: Its spans, calls and usage take in every attempt, and its shards and delegates.
      properties:
        id: {type: string}
        parent: *maybe
        task: {type: boolean, description: False for the planner and for delegates.}
        status: *status
        reason: *maybe
        waiting: {type: boolean, description: Whether it or one under it waits for approval.}
        provider_wait: {$ref: "#/components/schemas/ProviderWait"}
        prompt: *maybe
        command: *maybe
        doing: {type: string, description: "Its last step, on one line."}
        node: *maybe
        children: {type: integer}
        needs: *texts
        shards: {$ref: "#/components/schemas/Counts", description: Its shards by status.}
        spans: {type: array, maxItems: 64, description: "When it worked: from and to, in milliseconds.", items: {type: array, items: {type: integer}}}
        calls: {type: integer}
        usage: *usage
    Handover:
      type: object
      properties:
        ready: {type: boolean, description: Whether the run can be published.}
        reason: {type: [string, "null"], description: Why it cannot.}
        moved: {type: boolean, description: Whether the branch has changed since the run verified it.}
        commit: {type: string}
        gh: {type: boolean, description: Whether gh is installed.}
        codeowners: {type: boolean, description: Whether the base has a CODEOWNERS file.}
        remotes:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              urls: {type: array, items: {type: string}, description: "Where a push goes, without any password or token."}
        published: {$ref: "#/components/schemas/Publication"}
        pieces_stale: {type: boolean, description: Whether the branch has changed since it was split.}
        pieces:
          type: array
          maxItems: 500
          items:
            type: object
            properties:
              branch: {type: string}
              title: {type: string}
              files: {type: integer}
              owners: *texts
              needs: *texts
              verdict: {enum: [none, pending, changed, passed, failed], description: "It is none if no verify command was green on the base, and changed if the user has changed the piece's files."}
              obstacle: {type: [string, "null"], description: "What to do if the piece's branch has commits of the user's, which stop a split and a publish of the pieces."}
              known_failures: {type: boolean, description: Whether it passed with tests that fail as they did on the base.}
              failure: {type: [string, "null"], description: What a red verify printed.}
              published: {$ref: "#/components/schemas/Publication"}
        job:
          type: [object, "null"]
          description: The last split or publish that a server started, unless the run has changed since.
          properties:
            kind: {enum: [split, publish]}
            state: {enum: [running, finished, interrupted]}
            notices: *texts
            problems: *texts
    Publication:
      type: object
      properties:
        remote: {type: [string, "null"], description: Where the branch was last pushed.}
        current: {type: boolean, description: Whether that push was of its present commit.}
        url: {type: [string, "null"], description: Its pull request.}
        text: {type: [string, "null"], description: "The file with its text, if it was pushed and has no pull request."}
    Event:
      type: object
      properties:
        seq: {type: integer}
        time: *time
        agent: *maybe
        kind: {type: string}
        data: {type: object}
    Authors:
      type: object
      properties:
        author_count: {type: integer}
        authors:
          type: array
          description: The first 50 who changed the file, in the order in which their work landed.
          items:
            type: object
            properties:
              task: {type: [string, "null"], description: Null for a commit that no task made.}
              by: {enum: [model, command, null]}
    Change:
      type: object
      properties:
        path: {type: string}
        change: {enum: [added, modified, deleted, renamed]}
        from: *maybe
    Note:
      type: object
      properties:
        text: {type: string}
        time: *time
        files: *texts
        stale: {type: boolean, description: Whether one of its files is different in the checkout.}
