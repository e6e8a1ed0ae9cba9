/* bench_sqlite_insert SOURCE COPY BATCH: inserts the verdicts and uses of a daemon's database, from
 * memory, into a new one with the same tables, indexes and settings. A transaction has BATCH of
 * each. Prints the verdicts a second. */
#include <err.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/load.h"

typedef struct {
    TV_VECTOR(sqlite3_value *) values;
    size_t width;
    sqlite3_stmt *insert;
} table;

static sqlite3 *open_database(const char *path, int flags) {
    sqlite3 *db;
    if (sqlite3_open_v2(path, &db, flags | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK)
        errx(EXIT_FAILURE, "%s: %s", path, sqlite3_errmsg(db));
    return db;
}

static sqlite3_stmt *prepare(sqlite3 *db, const char *sql) {
    sqlite3_stmt *statement;
    if (sqlite3_prepare_v2(db, sql, -1, &statement, NULL) != SQLITE_OK)
        errx(EXIT_FAILURE, "%s", sqlite3_errmsg(db));
    return statement;
}

static void execute(sqlite3 *db, const char *sql) {
    if (sqlite3_exec(db, sql, NULL, NULL, NULL) != SQLITE_OK)
        errx(EXIT_FAILURE, "%s", sqlite3_errmsg(db));
}

static table load_table(tv_arena *arena, sqlite3 *source, sqlite3 *copy, const char *name) {
    sqlite3_stmt *schema =
        prepare(source, tv_format(arena,
                                  "SELECT sql FROM sqlite_schema WHERE tbl_name = '%s'"
                                  " AND type != 'trigger' ORDER BY type DESC",
                                  name));
    while (sqlite3_step(schema) == SQLITE_ROW)
        execute(copy, (const char *)sqlite3_column_text(schema, 0));
    sqlite3_stmt *rows = prepare(source, tv_format(arena, "SELECT * FROM %s", name));
    table loaded = {.width = (size_t)sqlite3_column_count(rows)};
    while (sqlite3_step(rows) == SQLITE_ROW)
        for (size_t i = 0; i < loaded.width; i++)
            TV_PUSH(arena, loaded.values, sqlite3_value_dup(sqlite3_column_value(rows, (int)i)));
    tv_buffer sql = {.arena = arena};
    tv_append_format(&sql, "INSERT INTO %s VALUES (?", name);
    for (size_t i = 1; i < loaded.width; i++)
        tv_append_string(&sql, ", ?");
    tv_append_string(&sql, ")");
    loaded.insert = prepare(copy, tv_buffer_string(&sql));
    return loaded;
}

static void insert_row(const table *into, size_t row) {
    for (size_t i = 0; i < into->width; i++)
        sqlite3_bind_value(into->insert, (int)i + 1, into->values.at[row * into->width + i]);
    if (sqlite3_step(into->insert) != SQLITE_DONE)
        errx(EXIT_FAILURE, "%s", sqlite3_errmsg(sqlite3_db_handle(into->insert)));
    sqlite3_reset(into->insert);
}

int main(int argc, char **argv) {
    if (argc != 4)
        errx(EXIT_FAILURE, "usage: %s SOURCE COPY BATCH", argv[0]);
    size_t batch = strtoul(argv[3], NULL, 10);
    tv_arena arena = tv_arena_make(SIZE_MAX);
    sqlite3 *source = open_database(argv[1], SQLITE_OPEN_READONLY);
    sqlite3 *copy = open_database(argv[2], SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
    execute(copy, "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                  "PRAGMA secure_delete = OFF; PRAGMA cache_size = -4096;"
                  "PRAGMA wal_autocheckpoint = 4000");
    table verdicts = load_table(&arena, source, copy, "verdicts");
    table uses = load_table(&arena, source, copy, "uses");
    if (!verdicts.values.count || !uses.values.count ||
        verdicts.values.count / verdicts.width != uses.values.count / uses.width)
        errx(EXIT_FAILURE, "the source must have one use for each verdict");
    size_t count = verdicts.values.count / verdicts.width;

    double start = load_seconds();
    for (size_t row = 0; row < count;) {
        execute(copy, "BEGIN IMMEDIATE");
        for (size_t end = row + batch; row < end && row < count; row++) {
            insert_row(&verdicts, row);
            insert_row(&uses, row);
        }
        execute(copy, "COMMIT");
    }
    printf("%f\n", (double)count / (load_seconds() - start));
    return EXIT_SUCCESS;
}
