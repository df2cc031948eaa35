openapi: 3.0.3
info:
  title: Carbide
  version: "1"
  description: >-
    The HTTP API of the Carbide warehouse. Where sign-in is on, every route that does not say otherwise needs
    `Authorization`. The header `X-Carbide-Application` names the caller's job. The header `X-Carbide-User` names a user
    to act for, and gets 403 unless the caller has IMPERSONATE on that user.
security:
  - {}
  - password: []
  - token: []
tags:
  - name: statements
  - name: loads
  - name: lineage
  - name: server
  - name: presto
    description: The Presto and Trino client protocol, whose bodies and headers those projects define.

paths:
  /api/v1/sql:
    post:
      operationId: runStatement
      tags: [statements]
      summary: Runs one statement and streams its result
      description: Closing the connection cancels the statement.
      parameters:
        - $ref: "#/components/parameters/format"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/verbatim"
      requestBody: {$ref: "#/components/requestBodies/Statement"}
      responses:
        "200": {$ref: "#/components/responses/Result"}
        default: {$ref: "#/components/responses/Failure"}

  /api/v1/statements:
    post:
      operationId: cutScript
      tags: [statements]
      summary: Cuts the text in `sql` into statements, by the rules of the dialect in force. It runs nothing
      requestBody: {$ref: "#/components/requestBodies/Statement"}
      responses:
        "200":
          description: The statements, and the dialect and database that the first would run with
          content:
            application/json:
              schema:
                type: object
                required: [dialect, database, statements]
                properties:
                  dialect: {type: string, enum: [spark, presto, trino]}
                  database: {type: string}
                  statements:
                    type: array
                    items:
                      type: object
                      required: [sql, line, start]
                      properties:
                        sql: {type: string, description: From its first word up to its semicolon}
                        line: {type: integer, description: "Where it starts, from 1"}
                        start: {type: integer, description: "Where it starts, in UTF-16 code units from 0"}
        default: {$ref: "#/components/responses/Failure"}

  /api/v1/sessions:
    post:
      operationId: openSession
      tags: [statements]
      summary: Opens a session, for which USE, SET and temporary views last
      responses:
        "201":
          description: The session
          content:
            application/json:
              schema: {type: object, required: [id], properties: {id: {type: string}}}
        default: {$ref: "#/components/responses/Failure"}

  /api/v1/sessions/{id}:
    parameters:
      - $ref: "#/components/parameters/id"
    delete:
      operationId: closeSession
      tags: [statements]
      summary: Closes a session
      responses:
        "204": {description: Closed}
        default: {$ref: "#/components/responses/Failure"}

  /api/v1/queries:
    post:
      operationId: submitStatement
      tags: [statements]
      summary: Starts a statement that runs with no connection open
      parameters:
        - $ref: "#/components/parameters/format"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/verbatim"
        - {name: ticket, in: query, schema: {type: string, pattern: "^[A-Za-z0-9_-]{1,100}$"},
           description: "A name of your own that serves in place of the id. While the statement is kept, a repeat with its ticket runs nothing."}
      requestBody: {$ref: "#/components/requestBodies/Statement"}
      responses:
        "202": {$ref: "#/components/responses/Status"}
        default: {$ref: "#/components/responses/Failure"}

  /api/v1/queries/{id}:
    parameters:
      - $ref: "#/components/parameters/id"
    get:
      operationId: pollStatement
      tags: [statements]
      summary: The state and progress of a submitted statement
      responses:
        "200": {$ref: "#/components/responses/Status"}
        default: {$ref: "#/components/responses/Failure"}
    delete:
      operationId: cancelStatement
      tags: [statements]
      summary: Asks an unfinished statement to stop (202), or deletes one that has ended (200)
      responses:
        "200": {$ref: "#/components/responses/Status"}
        "202": {$ref: "#/components/responses/Status"}
        default: {$ref: "#/components/responses/Failure"}

  /api/v1/queries/{id}/result:
    parameters:
      - $ref: "#/components/parameters/id"
    get:
      operationId: fetchResult
      tags: [statements]
      summary: The result of a submitted statement, in the format that it was submitted with
      responses:
        "200": {$ref: "#/components/responses/Result"}
        default: {$ref: "#/components/responses/Failure"}

  /api/v1/load:
    post:
      operationId: load
      tags: [loads]
      summary: Loads CSV, JSON, Parquet, ORC or Arrow files as one commit
      parameters:
        - {name: table, in: query, required: true, schema: {type: string},
           description: "The table to load, as name or database.name."}
        - {name: label, in: query, schema: {type: string},
           description: "Commits this load once: a repeat reports the first result."}
        - {name: dry-run, in: query, schema: {type: boolean},
           description: "Check and report everything, but store nothing."}
        - {name: overwrite-where, in: query, schema: {type: string},
           description: "Replace the rows that match; every row of the files must match too."}
        - {name: merge-on, in: query, schema: {type: string},
           description: "The key's columns, separated by commas: a row replaces the stored one with its key."}
        - {name: latest-by, in: query, schema: {type: string},
           description: "With merge-on: of the rows with one key, stored or new, the highest in this column wins."}
        - {name: delete-when, in: query, schema: {type: string},
           description: "With merge-on: a row that matches deletes the stored one with its key."}
        - {name: expect-rows, in: query, schema: {type: integer},
           description: "Fail unless the files hold exactly N rows, bad ones included."}
        - {name: max-bad-rows, in: query, schema: {type: integer},
           description: "Load the other rows if at most N are bad (default: 0)."}
        - {name: return-rejects, in: query, schema: {type: boolean},
           description: "Return the bad rows with the report."}
        - {name: return-preview, in: query, schema: {type: boolean},
           description: "With dry-run: return the columns, the first rows and the first bad rows with the report."}
        - {name: ignore-extra, in: query, schema: {type: boolean},
           description: "Leave out fields that are not columns of the table."}
        - {name: add-columns, in: query, schema: {type: boolean},
           description: "Add fields that are not columns to the table, in the same commit."}
        - {name: server-path, in: query, schema: {type: array, items: {type: string}},
           description: "A file or folder on the server's own storage; may be repeated."}
        - {name: format, in: query, schema: {type: string},
           description: "csv, jsonl, parquet, orc or arrow (default: found from each file)."}
        - {name: encoding, in: query, schema: {type: string},
           description: "The encoding of text, such as windows-1252 (default: UTF-8)."}
        - {name: delimiter, in: query, schema: {type: string},
           description: "The separator, or 'tab' (default: found among comma, semicolon, tab and pipe)."}
        - {name: quote, in: query, schema: {type: string},
           description: "The quote, or 'none' (default: a double quote)."}
        - {name: escape, in: query, schema: {type: string},
           description: "The character that escapes a quote, such as a backslash; with --quote none, a separator too."}
        - {name: columns, in: query, schema: {type: string},
           description: "The fields of files with no header, separated by commas; - skips one."}
        - {name: skip-lines, in: query, schema: {type: integer},
           description: "How many lines stand above the header or the first row."}
        - {name: skip-footer, in: query, schema: {type: integer},
           description: "How many lines at the end of each file are not rows."}
        - {name: "null", in: query, schema: {type: array, items: {type: string}},
           description: "A text that stands for NULL, besides an empty field; may be repeated."}
        - {name: decimal-mark, in: query, schema: {type: string},
           description: "point or comma; the other one separates thousands."}
        - {name: date-format, in: query, schema: {type: string},
           description: "The format of dates, such as dd/MM/yyyy."}
        - {name: timestamp-format, in: query, schema: {type: string},
           description: "The format of timestamps, such as yyyyMMddHHmmss, or epoch-seconds, epoch-millis or epoch-micros."}
        - {name: timezone, in: query, schema: {type: string},
           description: "The zone of times with no offset, such as Asia/Shanghai (default: the server's)."}
        - {name: repeated-time, in: query, schema: {type: string},
           description: "earlier or later: the meaning of a time that happens twice as the clocks go back."}
        - {name: keep-spaces, in: query, schema: {type: boolean},
           description: "Keep the spaces around text that has no quotes."}
        - {name: create, in: query, schema: {type: boolean},
           description: "Create the table from the files, unless it exists."}
        - {name: must-create, in: query, schema: {type: boolean},
           description: "With create: fail if the table exists."}
        - {name: types, in: query, schema: {type: string},
           description: "With create or add-columns: types to use instead of inferred ones, as in 'zip STRING, seats INT'."}
        - {name: sort-columns, in: query, schema: {type: string},
           description: "With create: the columns to sort by, separated by commas."}
        - {name: partition-by, in: query, schema: {type: string},
           description: "With create: the partition column; alone, it gives a partition for each value."}
        - {name: range-info, in: query, schema: {type: string},
           description: "With partition-by: the bounds of range partitions."}
        - {name: list-info, in: query, schema: {type: string},
           description: "With partition-by: the values of list partitions."}
        - {name: num-partitions, in: query, schema: {type: integer},
           description: "With partition-by: the number of hash partitions."}
        - {name: partition-interval, in: query, schema: {type: string},
           description: "With partition-by: range partitions made as rows arrive, such as '1 month'."}
        - {name: ticket, in: query, schema: {type: string},
           description: "A name of the caller's choosing, by which it can ask for the progress."}
      requestBody:
        description: One file, a form of several, or nothing with server-path
        content:
          application/octet-stream:
            schema: {type: string, format: binary}
          multipart/form-data:
            schema:
              type: object
              properties:
                file: {type: array, items: {type: string, format: binary}}
      responses:
        "200":
          description: What the load did
          content:
            application/json:
              schema: {$ref: "#/components/schemas/LoadReport"}
        default: {$ref: "#/components/responses/Failure"}

  /api/v1/load/{ticket}:
    parameters:
      - {name: ticket, in: path, required: true, schema: {type: string}}
    get:
      operationId: pollLoad
      tags: [loads]
      summary: The progress of a running load
      responses:
        "200":
          description: An estimate from 0 to 1
          content:
            application/json:
              schema: {type: object, required: [progress], properties: {progress: {type: number}}}
        default: {$ref: "#/components/responses/Failure"}

  /api/v1/lineage/{database}/{table}:
    parameters:
      - {name: database, in: path, required: true, schema: {type: string}}
      - {name: table, in: path, required: true, schema: {type: string}}
    get:
      operationId: followLineage
      tags: [lineage]
      summary: Where the rows of a table or view came from and went, as far as the caller may know
      parameters:
        - {name: column, in: query, schema: {type: string}, description: Follows only this column.}
        - {name: direction, in: query, schema: {type: string, enum: [upstream, downstream, both], default: both}}
        - {name: depth, in: query, schema: {type: integer, minimum: 1, maximum: 100, default: 100}}
      responses:
        "200":
          description: The links, nearest first, and what the table's columns were used for
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Lineage"}
        default: {$ref: "#/components/responses/Failure"}

  /health:
    get:
      operationId: health
      tags: [server]
      summary: Whether statements can run
      security: []
      responses:
        "200":
          description: They can
          content:
            application/json:
              schema:
                type: object
                required: [status]
                properties:
                  status: {type: string, enum: [ok, degraded]}
                  problems:
                    description: What is wrong while the status is degraded, by name
                    type: object
                    additionalProperties: {type: string}
                  readOnly:
                    description: Present on a read-only server
                    type: boolean
        default: {$ref: "#/components/responses/Failure"}

  /metrics:
    get:
      operationId: metrics
      tags: [server]
      summary: Metrics for Prometheus
      responses:
        "200": {description: The text exposition format, content: {text/plain: {schema: {type: string}}}}

  /api/v1:
    get:
      operationId: listRoutes
      tags: [server]
      summary: The caller's name, and the routes that this server has
      responses:
        "200":
          description: The path of this description, and each route as its method and path
          content:
            application/json:
              schema:
                type: object
                properties:
                  user: {type: string, description: Empty while sign-in is off}
                  openapi: {type: string}
                  routes: {type: array, items: {type: string}}

  /api/v1/openapi.yaml:
    get:
      operationId: describeApi
      tags: [server]
      summary: This description
      security: []
      responses:
        "200": {description: OpenAPI 3.0, content: {application/yaml: {}}}

  /:
    get:
      operationId: console
      tags: [server]
      summary: The web console
      security: []
      responses:
        "200": {description: Its page, content: {text/html: {}}}

  /console/{file}:
    parameters:
      - {name: file, in: path, required: true, schema: {type: string}}
    get:
      operationId: consoleFile
      tags: [server]
      summary: A script, style sheet or picture of the console
      security: []
      responses:
        "200": {description: The file}
        default: {$ref: "#/components/responses/Failure"}

  /v1/statement:
    post:
      operationId: prestoSubmit
      tags: [presto]
      summary: Starts a statement in Presto's or Trino's dialect
      requestBody: {required: true, content: {text/plain: {schema: {type: string}}}}
      responses:
        "200": {$ref: "#/components/responses/Presto"}
    head:
      operationId: prestoValidate
      tags: [presto]
      summary: Checks a connection
      responses:
        "200": {description: It is valid}

  /v1/statement/{id}/{token}:
    parameters:
      - $ref: "#/components/parameters/id"
      - {name: token, in: path, required: true, schema: {type: string}}
    get:
      operationId: prestoNextPage
      tags: [presto]
      summary: The next page of a result
      responses:
        "200": {$ref: "#/components/responses/Presto"}
    head:
      operationId: prestoHeartbeat
      tags: [presto]
      summary: Keeps a statement alive
      responses:
        "200": {description: Noted}
    delete:
      operationId: prestoCancelPage
      tags: [presto]
      summary: Cancels a statement
      responses:
        "204": {description: Cancelled}

  /v1/query/{id}:
    parameters:
      - $ref: "#/components/parameters/id"
    get:
      operationId: prestoStatus
      tags: [presto]
      summary: The state of a statement
      responses:
        "200": {$ref: "#/components/responses/Presto"}
    delete:
      operationId: prestoCancel
      tags: [presto]
      summary: Cancels a statement
      responses:
        "204": {description: Cancelled}

  /v1/info:
    get:
      operationId: prestoInfo
      tags: [presto]
      summary: The server's version
      responses:
        "200": {$ref: "#/components/responses/Presto"}

components:
  securitySchemes:
    password: {type: http, scheme: basic}
    token: {type: http, scheme: bearer}

  parameters:
    id: {name: id, in: path, required: true, schema: {type: string}}
    format:
      name: format
      in: query
      description: Overrides `Accept`.
      schema: {type: string, enum: [json, ndjson, csv, parquet, arrow], default: json}
    limit:
      name: limit
      in: query
      description: In JSON, leaves out the rows past so many. The statement still runs in full.
      schema: {type: integer, minimum: 0}
    verbatim:
      name: verbatim
      in: query
      description: In CSV, leaves text that a spreadsheet would run as a formula unmarked.
      schema: {type: boolean, default: false}

  requestBodies:
    Statement:
      required: true
      content:
        application/json:
          example: {sql: "SELECT * FROM cdr WHERE msisdn = ?", params: ["8613000000001"]}
          schema:
            type: object
            required: [sql]
            additionalProperties: false
            properties:
              sql: {type: string, description: One statement}
              params:
                type: array
                description: A value for each `?`, as a JSON value or as an object with `type` and `value`
                items: {}
              settings:
                type: object
                description: For this request alone
                properties:
                  carbide.dialect:
                    type: string
                    enum: [spark, presto, trino]
                    description: The dialect of `sql`; otherwise the session's, which starts as `spark`
                additionalProperties: {}
              database: {type: string, description: The database of unqualified table names}
              session: {type: string}

  responses:
    Result:
      description: The rows
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Result"}
        application/x-ndjson:
          schema: {type: string}
        text/csv:
          schema: {type: string}
        application/vnd.apache.parquet:
          schema: {type: string, format: binary}
        application/vnd.apache.arrow.stream:
          schema: {type: string, format: binary}
    Status:
      description: A submitted statement
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Status"}
    Presto:
      description: As the protocol defines it
      content:
        application/json:
          schema: {type: object}
    Failure:
      description: 4xx is the caller's mistake, 429 and 503 are safe to retry, and 500 is Carbide's fault
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties:
              error: {$ref: "#/components/schemas/Error"}

  schemas:
    Texts: {type: array, items: {type: string}}
    Error:
      type: object
      required: [code, message]
      properties:
        code: {type: string, example: TABLE_NOT_FOUND}
        message: {type: string}
        line: {type: integer}
        column: {type: integer}
    Stats:
      type: object
      required: [route, elapsedMs, partitionsRead, partitionsTotal, rowsScanned, derivedPredicates, summaries]
      properties:
        route: {type: string, description: "`lookup`, `direct`, `spark`, `cache` or a fallback engine"}
        elapsedMs: {type: number}
        partitionsRead: {type: integer}
        partitionsTotal: {type: integer}
        rowsScanned: {type: integer, format: int64}
        derivedPredicates: {$ref: "#/components/schemas/Texts"}
        summaries: {$ref: "#/components/schemas/Texts"}
    Result:
      type: object
      description: After a failure in mid-stream, `error` stands in place of `stats`.
      required: [id, columns, rows]
      properties:
        id: {type: string}
        columns:
          type: array
          items:
            type: object
            required: [name, type]
            properties:
              name: {type: string}
              type: {type: string}
        rows: {type: array, items: {type: array, items: {}}}
        truncated: {type: boolean, description: There if `limit` left rows out}
        rowCount: {type: integer, format: int64, description: "With `truncated`, the number of all rows"}
        rowsWritten: {type: integer, format: int64}
        warnings: {$ref: "#/components/schemas/Texts"}
        stats: {$ref: "#/components/schemas/Stats"}
        error: {$ref: "#/components/schemas/Error"}
    Status:
      type: object
      required: [id, state, progress]
      properties:
        id: {type: string}
        state: {type: string, enum: [QUEUED, RUNNING, CANCELLING, FINISHED, FAILED]}
        progress: {type: number}
        rowsWritten: {type: integer, format: int64}
        warnings: {$ref: "#/components/schemas/Texts"}
        stats: {$ref: "#/components/schemas/Stats"}
        error: {$ref: "#/components/schemas/Error"}
    Lineage:
      type: object
      required: [database, table, usage]
      properties:
        database: {type: string}
        table: {type: string}
        column: {type: string}
        upstream: {type: array, items: {$ref: "#/components/schemas/Link"}}
        downstream: {type: array, items: {$ref: "#/components/schemas/Link"}}
        usage: {type: array, items: {$ref: "#/components/schemas/ColumnUse"}}
    Link:
      type: object
      required: [distance, source, target, operation]
      properties:
        distance: {type: integer}
        source: {$ref: "#/components/schemas/LinkEnd"}
        target: {$ref: "#/components/schemas/LinkEnd"}
        operation: {type: string}
        statements: {type: integer, format: int64}
        lastAt: {type: string, format: date-time}
        columns:
          type: array
          items:
            type: object
            properties:
              source: {type: string}
              target: {type: string}
              relation: {type: string, enum: [COPY, COMPUTE, AGGREGATE]}
        uses: {type: array, items: {$ref: "#/components/schemas/ColumnUse"}}
    LinkEnd:
      type: object
      description: A table or view, or the files of a load
      properties:
        database: {type: string}
        table: {type: string}
        files: {type: string}
    ColumnUse:
      type: object
      required: [column, purpose]
      properties:
        column: {type: string}
        purpose: {type: string, enum: [SELECT, FILTER, JOIN, GROUP, SORT]}
        statements: {type: integer, format: int64}
    LoadReport:
      type: object
      required: [id, table, rows]
      properties:
        id: {type: string}
        table: {type: string}
        label: {type: string, nullable: true}
        repeat: {type: boolean}
        dryRun: {type: boolean}
        files: {type: integer}
        bytes: {type: integer, format: int64}
        rows: {type: integer, format: int64}
        badRows: {type: integer, format: int64}
        rowsRemoved: {type: integer, format: int64}
        merged:
          type: object
          nullable: true
          properties:
            inserted: {type: integer, format: int64}
            updated: {type: integer, format: int64}
            deleted: {type: integer, format: int64}
            skipped: {type: integer, format: int64}
        partitions: {type: integer}
        cutTimestamps: {type: integer, format: int64}
        elapsedMs: {type: integer, format: int64}
        ddl: {type: string, nullable: true}
        addedColumns: {$ref: "#/components/schemas/Texts"}
        warnings: {$ref: "#/components/schemas/Texts"}
        badRowExamples: {$ref: "#/components/schemas/Texts"}
        rejects: {type: string, nullable: true}
        preview: {$ref: "#/components/schemas/LoadPreview"}
    LoadPreview:
      type: object
      description: Present with return-preview, unless the label had been committed. Values are cut after 200 characters
      required: [columns, rows, badRows]
      properties:
        columns:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              type: {type: string}
        rows:
          type: array
          description: Up to 10 good rows as the table would store them, with each value as text
          items: {type: array, items: {type: string, nullable: true}}
        badRows:
          type: array
          description: The first 5 bad rows, or 50 with return-rejects
          items:
            type: object
            properties:
              file: {type: string}
              line: {type: integer, format: int64}
              reason: {type: string}
              values: {type: array, items: {type: string, nullable: true}}
