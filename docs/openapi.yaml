openapi: 3.1.0
info:
  title: Stowage
  version: "1"
  description: The API of `stowage serve`, and but for jobs and agents of `stowage operate`. service.md gives the roles, the limits and what each status means.
servers:
  - url: http://127.0.0.1:7070
security:
  - token: []
  - {}

paths:
  /v1/jobs:
    post:
      summary: Submit a job. It is on the disk before the answer is sent.
      parameters:
        - {name: Idempotency-Key, in: header, schema: {type: string, maxLength: 200}}
      requestBody:
        description: One listed job with an image, or one Kubernetes manifest, as jobs.md describes them.
        required: true
        content: {application/json: {schema: {type: object}}}
      responses:
        "201": {$ref: "#/components/responses/Job"}
        "200": {$ref: "#/components/responses/Job", description: The key was used before with the same body.}
        "409": {$ref: "#/components/responses/Error", description: The key was used with another body.}
        "429": {$ref: "#/components/responses/Error", description: The queue is full.}
        default: {$ref: "#/components/responses/Error"}
    get:
      summary: List jobs by id.
      parameters:
        - {name: state, in: query, schema: {$ref: "#/components/schemas/JobState"}}
        - {name: after, in: query, description: The last id of the page before., schema: {type: integer}}
        - {name: limit, in: query, schema: {type: integer, default: 100, maximum: 1000}}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema: {type: object, properties: {jobs: {type: array, items: {$ref: "#/components/schemas/Job"}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/jobs/{id}:
    parameters: [{$ref: "#/components/parameters/Id"}]
    get:
      summary: Get a job, or wait for it to change.
      parameters:
        - name: wait
          in: query
          description: Seconds to wait for the job to finish. More than 60 counts as 60.
          schema: {type: number, minimum: 0}
        - name: unless
          in: query
          description: The state that the caller knows. The wait also ends when the job is in any other.
          schema: {$ref: "#/components/schemas/JobState"}
      responses:
        "200": {$ref: "#/components/responses/Job"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      summary: Cancel a job.
      responses:
        "200": {$ref: "#/components/responses/Job"}
        "409": {$ref: "#/components/responses/Error", description: It has already succeeded or failed.}
        default: {$ref: "#/components/responses/Error"}
  /v1/jobs/{id}/request:
    parameters: [{$ref: "#/components/parameters/Id"}]
    get:
      summary: Get what a job asks for. Its command and its manifest are left out, as they may hold secrets.
      responses:
        "200":
          description: The request.
          content: {application/json: {schema: {$ref: "#/components/schemas/JobRequest"}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/latest/jobs:
    get:
      summary: Search the jobs, the latest first.
      parameters:
        - {name: state, in: query, description: Any of these., schema: {type: array, items: {$ref: "#/components/schemas/JobState"}}}
        - {name: text, in: query, description: "A job's id, the name of its object, or a part of its own name.", schema: {type: string}}
        - {name: before, in: query, description: The last id of the page before., schema: {type: integer}}
        - {name: limit, in: query, schema: {type: integer, default: 100, maximum: 1000}}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema: {type: object, properties: {jobs: {type: array, items: {$ref: "#/components/schemas/Job"}}}}
        default: {$ref: "#/components/responses/Error"}

  /v1/clusters:
    get:
      summary: List the clusters, the best first.
      responses:
        "200":
          description: Their standings.
          content:
            application/json:
              schema:
                type: object
                properties: {clusters: {type: array, items: {$ref: "#/components/schemas/Cluster"}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/clusters/{name}/state:
    parameters: [{$ref: "#/components/parameters/Name"}]
    put:
      summary: Report a cluster's state.
      parameters:
        - {name: label, in: query, description: KEY=VALUE, schema: {type: array, items: {type: string}}}
        - {name: provider, in: query, description: Its agent can add and remove nodes., schema: {type: boolean}}
      requestBody:
        description: What `stowage snapshot` writes, gzipped or not.
        required: true
        content: {application/octet-stream: {}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Error"}
  /v1/clusters/{name}/queues:
    parameters: [{$ref: "#/components/parameters/Name"}]
    get:
      summary: Get each queue's guarantee, maximum and use, as of the last report.
      responses:
        "200":
          description: The partitions are as `stowage queues --json` lists them.
          content:
            application/json:
              schema:
                type: object
                properties:
                  partitions: {type: array, items: {type: object}}
                  warnings: {$ref: "#/components/schemas/Texts"}
        default: {$ref: "#/components/responses/Error"}
  /v1/clusters/{name}/plan:
    parameters: [{$ref: "#/components/parameters/Name"}]
    put:
      summary: Store the chosen plan, which then guides placement there.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/PlanFile"}}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      summary: Drop the chosen plan.
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Error"}
  /v1/clusters/{name}/work:
    parameters: [{$ref: "#/components/parameters/Name"}]
    get:
      summary: List all of the cluster's unfinished work.
      responses:
        "200":
          description: By id.
          content:
            application/json:
              schema: {type: object, properties: {work: {type: array, items: {$ref: "#/components/schemas/Work"}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/clusters/{name}/work/{id}:
    parameters: [{$ref: "#/components/parameters/Name"}, {$ref: "#/components/parameters/Id"}]
    post:
      summary: Say what has become of a piece of work. Repeating it changes nothing.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Outcome"}}}
      responses:
        "200":
          description: The work, without its plan.
          content: {application/json: {schema: {$ref: "#/components/schemas/Work"}}}
        "409": {$ref: "#/components/responses/Error", description: "It contradicts an earlier outcome, or starts a plan that was withdrawn."}
        default: {$ref: "#/components/responses/Error"}

  /v1/plans:
    get:
      summary: List the plans that the service has made, by id.
      parameters:
        - {name: state, in: query, schema: {$ref: "#/components/schemas/PlanState"}}
        - {name: after, in: query, description: The last id of the page before., schema: {type: integer}}
        - {name: limit, in: query, schema: {type: integer, default: 100, maximum: 1000}}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema: {type: object, properties: {plans: {type: array, items: {$ref: "#/components/schemas/Plan"}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/plans/{id}:
    parameters: [{$ref: "#/components/parameters/Id"}]
    get:
      summary: Get a plan.
      responses:
        "200": {$ref: "#/components/responses/Plan"}
        default: {$ref: "#/components/responses/Error"}
  /v1/plans/{id}/approve:
    parameters: [{$ref: "#/components/parameters/Id"}]
    post:
      summary: Make a waiting plan work for its cluster's agent.
      parameters:
        - {name: revision, in: query, description: The plan's revision as the caller saw it., schema: {type: integer}}
      responses:
        "200": {$ref: "#/components/responses/Plan"}
        "409": {$ref: "#/components/responses/Error", description: "It has ended or started, is obsolete, or has another revision."}
        default: {$ref: "#/components/responses/Error"}
  /v1/plans/{id}/reject:
    parameters: [{$ref: "#/components/parameters/Id"}]
    post:
      summary: Reject a plan that its agent has not started.
      parameters:
        - {name: revision, in: query, description: The plan's revision as the caller saw it., schema: {type: integer}}
      responses:
        "200": {$ref: "#/components/responses/Plan"}
        "409": {$ref: "#/components/responses/Error", description: "It has ended or started, is obsolete, or has another revision."}
        default: {$ref: "#/components/responses/Error"}
  /v1/plans/{id}/withdraw:
    parameters: [{$ref: "#/components/parameters/Id"}]
    post:
      summary: Take an approval back before the agent starts the plan, which then waits again.
      parameters:
        - {name: revision, in: query, description: The plan's revision as the caller saw it., schema: {type: integer}}
      responses:
        "200": {$ref: "#/components/responses/Plan"}
        "409": {$ref: "#/components/responses/Error", description: "It has ended or started, is obsolete, or has another revision."}
        default: {$ref: "#/components/responses/Error"}
  /v1/latest/plans:
    get:
      summary: List plans without their files, the latest first.
      parameters:
        - {name: state, in: query, description: Any of these., schema: {type: array, items: {$ref: "#/components/schemas/PlanState"}}}
        - {name: before, in: query, description: The last id of the page before., schema: {type: integer}}
        - {name: limit, in: query, schema: {type: integer, default: 100, maximum: 1000}}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema: {type: object, properties: {plans: {type: array, items: {$ref: "#/components/schemas/Plan"}}}}
        default: {$ref: "#/components/responses/Error"}

  /v1/loops:
    get:
      summary: List each cluster's loop.
      responses:
        "200":
          description: By the cluster's name.
          content:
            application/json:
              schema: {type: object, properties: {loops: {type: array, items: {$ref: "#/components/schemas/Loop"}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/loops/{name}/pause:
    parameters: [{$ref: "#/components/parameters/Name"}]
    post:
      summary: Pause a cluster's loop, and call off its plan.
      responses:
        "200": {$ref: "#/components/responses/Loop"}
        default: {$ref: "#/components/responses/Error"}
  /v1/loops/{name}/resume:
    parameters: [{$ref: "#/components/parameters/Name"}]
    post:
      summary: Let it go on after a pause, or after it has stopped itself.
      responses:
        "200": {$ref: "#/components/responses/Loop"}
        "409": {$ref: "#/components/responses/Error", description: An annotation pauses it.}
        default: {$ref: "#/components/responses/Error"}
  /v1/rounds:
    get:
      summary: List rounds, the latest first.
      parameters:
        - {name: cluster, in: query, schema: {type: string}}
        - {name: with_plan, in: query, description: Only those that made a plan., schema: {type: boolean}}
        - {name: before, in: query, description: The last id of the page before., schema: {type: integer}}
        - {name: limit, in: query, schema: {type: integer, default: 100, maximum: 1000}}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema: {type: object, properties: {rounds: {type: array, items: {$ref: "#/components/schemas/Round"}}}}
        default: {$ref: "#/components/responses/Error"}

  /v1/session:
    get:
      summary: Get the caller's role and the service's time.
      responses:
        "200":
          description: Without tokens, every caller is an operator.
          content:
            application/json:
              schema: {type: object, properties: {role: {enum: [operator, client]}, time: {type: string, format: date-time}}}
        default: {$ref: "#/components/responses/Error"}
  /healthz:
    get:
      summary: Say whether the service is well.
      security: []
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "503": {$ref: "#/components/responses/Error", description: A transaction failed in the last 5 seconds.}
  /metrics:
    get:
      summary: Get gauges of jobs, plans, clusters and loops.
      responses:
        "200": {description: Prometheus's text format., content: {text/plain: {schema: {type: string}}}}
        default: {$ref: "#/components/responses/Error"}

components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  parameters:
    Id: {name: id, in: path, required: true, schema: {type: integer}}
    Name:
      {name: name, in: path, required: true, schema: {type: string, pattern: "^[A-Za-z0-9_][A-Za-z0-9_.-]{0,62}$"}}
  responses:
    Done: {description: Done., content: {application/json: {schema: {type: object}}}}
    Job: {description: The job., content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}}
    Plan: {description: The plan., content: {application/json: {schema: {$ref: "#/components/schemas/Plan"}}}}
    Loop: {description: The loop., content: {application/json: {schema: {$ref: "#/components/schemas/Loop"}}}}
    Error:
      description: A refusal or a failure.
      content: {application/json: {schema: {type: object, properties: {error: {type: string}}}}}
  schemas:
    Texts: {type: array, items: {type: string}}
    PlanFile: {type: object, description: "A stowage.plan/1 or /2, as plans.md describes it."}
    JobState: {enum: [queued, blocked, pending, assigned, running, succeeded, failed, cancelled]}
    PlanState: {enum: [waiting, approved, rejected, expired, applied, failed]}
    Job:
      type: object
      properties:
        id: {type: integer}
        name: {type: string}
        state: {$ref: "#/components/schemas/JobState"}
        replicas: {type: integer}
        submitted: {type: string, format: date-time}
        attempts: {type: integer}
        reasons: {$ref: "#/components/schemas/Texts"}
        submission: {type: [string, "null"], description: The name of the Kubernetes object that runs it.}
        placements:
          type: array
          items:
            type: object
            properties:
              cluster: {type: string}
              state: {enum: [assigned, started, refused, succeeded, failed, cancelled], description: As its agent last said.}
              replicas: {type: integer}
              nodes: {$ref: "#/components/schemas/Texts", description: As planned until the agent reports them.}
        exit_code: {type: [integer, "null"]}
    JobRequest:
      type: object
      properties:
        kind: {enum: [listed, Deployment, ReplicaSet, StatefulSet, Job, Pod]}
        namespace: {type: [string, "null"]}
        image: {type: [string, "null"], description: Of a listed job.}
        requests: {type: object, additionalProperties: {type: number}, description: "For each replica, in cores and GiB."}
        priority: {type: integer}
        queue: {type: [string, "null"]}
        clusters: {$ref: "#/components/schemas/Texts", description: Empty allows all.}
        regions: {$ref: "#/components/schemas/Texts", description: Empty allows all.}
    Cluster:
      type: object
      description: Its grade and figures are null until it has reported to this process.
      properties:
        name: {type: string}
        stale: {type: boolean}
        reported: {type: [string, "null"], format: date-time}
        age: {type: [number, "null"], description: Seconds since its last report.}
        unavailable: {type: [string, "null"], description: Why it gets no work.}
        has_plan: {type: boolean}
        unfinished: {type: integer, description: Submissions.}
        region: {type: [string, "null"]}
        grade: {enum: [healthy, warning, fatal, null]}
        causes: {$ref: "#/components/schemas/Texts", description: "Why it is not graded healthy, the worst first."}
        nodes: {type: [integer, "null"]}
        health: {type: [number, "null"]}
        load: {type: [number, "null"]}
        room: {type: [number, "null"]}
        free: {type: object, additionalProperties: {type: number}, description: In cores and GiB.}
        warnings: {$ref: "#/components/schemas/Texts"}
    Work:
      type: object
      properties:
        id: {type: integer}
        kind: {enum: [job, plan]}
        state: {enum: [assigned, started, refused, succeeded, failed, cancelled]}
        cancelled: {type: boolean, description: The agent is asked to end it.}
        round:
          type: object
          description: Only for the plan of a round, which is applied with repair.
          properties:
            id: {type: integer}
            deadline: {type: [string, "null"], format: date-time, description: The end of its window.}
            most_moves: {type: [integer, "null"], description: With its repairs.}
        plan: {$ref: "#/components/schemas/PlanFile"}
        parts:
          type: array
          items:
            type: object
            properties:
              job: {type: integer}
              container: {type: string, description: Empty for a job that was submitted as a manifest.}
    Outcome:
      type: object
      required: [state]
      properties:
        state:
          enum: [started, refused, succeeded, failed, cancelled]
          description: Refused promises that nothing was created.
        reason: {type: string, description: Its first 2000 bytes are kept.}
        nodes: {$ref: "#/components/schemas/Texts"}
        effects:
          type: object
          description: What the apply of a round's plan did.
          properties:
            moves: {type: integer}
            workloads: {$ref: "#/components/schemas/Texts", description: Those of the pods that it moved.}
            nodes: {$ref: "#/components/schemas/Texts", description: They got pods or could not be emptied.}
            released: {$ref: "#/components/schemas/Texts", description: They are empty and cordoned.}
            unremovable: {$ref: "#/components/schemas/Texts"}
            scarce: {$ref: "#/components/schemas/Texts", description: Instance types of which the cloud had none.}
        parts:
          type: array
          description: Those that have ended. The others take the state of the work.
          items:
            type: object
            required: [job, state]
            properties:
              job: {type: integer}
              state: {enum: [succeeded, failed]}
              exit_code: {type: [integer, "null"]}
    Plan:
      type: object
      properties:
        id: {type: integer}
        cluster: {type: string}
        kind: {enum: [recovery, rebalancing, consolidation, duties]}
        state: {$ref: "#/components/schemas/PlanState"}
        moves: {type: integer}
        created: {type: string, format: date-time}
        expires: {type: string, format: date-time}
        reason: {type: [string, "null"], description: "Why it failed, was done only in part, or is obsolete. Until then, what a round's plan is worth."}
        why: {type: [string, "null"], description: Why it was made.}
        undone: {$ref: "#/components/schemas/Texts", description: What is wrong and stays so.}
        revision: {type: integer, description: How often its state has changed.}
        changed: {type: [string, "null"], format: date-time, description: When it last did.}
        started: {type: [string, "null"], format: date-time, description: When its agent began it.}
        plan: {$ref: "#/components/schemas/PlanFile"}
    Round:
      type: object
      description: operate.md says what each state means. Prices are for an hour.
      properties:
        id: {type: integer}
        cluster: {type: string}
        time: {type: string, format: date-time}
        until: {type: string, format: date-time, description: The last round with this result or the end of its apply.}
        state: {enum: [idle, paused, stopped, advised, waiting, applying, applied, partial, failed, rejected, dropped]}
        kind: {enum: [consolidation, duties, null]}
        reason: {type: string}
        seconds: {type: number, description: How long it took to read the cluster and decide.}
        plan: {type: [integer, "null"], description: Its id under /v1/plans.}
        price: {type: number}
        relative_prices: {type: boolean}
        promised: {type: [number, "null"]}
        seen: {type: [number, "null"]}
        moves: {type: integer, description: As planned.}
        moved: {type: [integer, "null"]}
        releases: {type: integer}
        purchases: {type: integer}
    Loop:
      type: object
      properties:
        cluster: {type: string}
        paused: {type: boolean}
        stopped: {type: [string, "null"], description: Why it has stopped itself.}
        moves_in_a_day: {type: integer}
        warnings: {$ref: "#/components/schemas/Texts"}
        round: {oneOf: [{$ref: "#/components/schemas/Round"}, {type: "null"}], description: Its latest.}
