/* The commands that print the rows of one view. */
#include <inttypes.h>
#include <unistd.h>

#include "cli/audit/audit.h"
#include "cli/audit/times.h"
#include "core/nearest.h"
#include "core/rule.h"

enum {
    TERMINAL_USES = 40
};

static const audit_column use_columns[] = {
    {"time", "TIME", COLUMN_TIME},
    {"last_time", NULL, COLUMN_TIME},
    {"host", "HOST", COLUMN_HOST},
    {"uid", "USER", COLUMN_UID},
    {"pid"},
    {"tool"},
    {"build", "BUILD"},
    {"key", "KEY", COLUMN_DIGEST},
    {"cache", "CACHE"},
    {"answers", "ANSWERS"},
    {"kind", "KIND"},
    {"op_type", "OP"},
    {"target"},
    {"name", "NAME"},
    {"file"},
    {"line"},
    {"verdict", "VERDICT"},
    {"failed_rules", "FAILED RULES", COLUMN_WORDS},
    {"overrides", NULL, COLUMN_WORDS},
    {"rules_digest"},
    {"version"},
};

static const char select_uses[] =
    "SELECT time_us, last_time_us, host, uid, pid, tool, build, key, cache, answers, kind, op_type,"
    " target, name, file, line, verdict, failed_rules, overrides, rules_digest, version"
    " FROM audit_uses u WHERE true";

/* Where the latest uses start: at a time, less the first few that have that very time. */
typedef struct {
    bool is_cut; /* there are earlier ones */
    int64_t time;
    size_t skipped;
} tail;

static tail find_tail(const audit_request *request, int64_t limit) {
    audit_walk walk = start_walk(request->arena, request->source, &request->filter);
    walk.is_backward = true;
    for (size_t wanted = (size_t)limit; next_window(&walk);) {
        tv_rows times = fetch_window(&walk, "SELECT time_us FROM audit_uses u WHERE true",
                                     "ORDER BY time_us DESC");
        if (times.count <= wanted) {
            wanted -= times.count;
            continue;
        }
        tail found = {true, times.data[wanted].integer, 0};
        while (wanted + found.skipped < times.count &&
               times.data[wanted + found.skipped].integer == found.time)
            found.skipped++;
        return found;
    }
    return (tail){0};
}

static void note_losses(const audit_request *request) {
    tv_arena *arena = request->arena;
    const audit_filter *filter = &request->filter;
    const tv_datum *lost =
        fetch_sql(arena, request->source,
                  "SELECT CAST(sum(uses) AS bigint), min(oldest_time_us), max(newest_time_us)"
                  " FROM audit_prunings WHERE reason = 'lost' AND newest_time_us >= ?"
                  " AND oldest_time_us <= ? AND host = coalesce(?, host)",
                  TV_PARAMETERS(tv_sql_integer(filter->time.first),
                                tv_sql_integer(filter->time.last), tv_sql_text(filter->host)))
            .data;
    if (lost[0].integer)
        print_notice(arena, "warning",
                     "%s between %s and %s could not be recorded; see `tensorvet audit pruned`",
                     counted(arena, (uint64_t)lost[0].integer, "answer"),
                     local_time_text(arena, lost[1].integer),
                     local_time_text(arena, lost[2].integer));
}

void note_gaps(const audit_request *request) {
    note_losses(request);
    /* What a host prunes, the farm still has. */
    if (request->source->farm)
        return;
    tv_datum newest = *fetch_sql(request->arena, request->source,
                                 "SELECT max(newest_time_us) FROM audit_prunings"
                                 " WHERE reason <> 'lost'",
                                 TV_NO_PARAMETERS)
                           .data;
    if (newest.type == TV_SQL_INTEGER && newest.integer >= request->filter.time.first)
        print_notice(request->arena, "note",
                     "uses up to %s have been pruned; see `tensorvet audit pruned`",
                     local_time_text(request->arena, newest.integer));
}

/* An empty list must not pass for a clean record when the name was only mistyped. */
static void note_misspelling(const audit_request *request, const char *noun, const char *wanted,
                             const char *select_names) {
    if (!wanted)
        return;
    tv_rows names = fetch_sql(request->arena, request->source, select_names, TV_NO_PARAMETERS);
    tv_nearest nearest = {.wanted = wanted};
    for (size_t i = 0; i < names.count; i++) {
        if (tv_rule_selected(names.data[i].text, wanted))
            return;
        tv_nearest_offer(&nearest, names.data[i].text);
    }
    if (nearest.best)
        print_notice(request->arena, "note",
                     "the nearest %s to \"%s\" in recent verdicts is \"%s\"", noun, wanted,
                     nearest.best);
}

int audit_list(const audit_request *request) {
    bool is_glance = !request->has_limit && request->format == AUDIT_TEXT && isatty(STDOUT_FILENO);
    int64_t limit = is_glance ? TERMINAL_USES : request->limit;
    tail start = limit ? find_tail(request, limit) : (tail){0};
    audit_walk walk = start_walk(request->arena, request->source, &request->filter);
    if (start.is_cut)
        walk.rest.first = start.time;

    audit_table table = START_TABLE(request, use_columns);
    while (next_window(&walk)) {
        tv_rows uses = fetch_window(&walk, select_uses, "ORDER BY time_us, use_id");
        for (; start.skipped && uses.count && uses.data->integer == start.time; start.skipped--) {
            uses.data += uses.width;
            uses.count--;
        }
        /* More may have come since the tail was found. */
        if (limit && uses.count > (size_t)limit - table.printed)
            uses.count = (size_t)limit - table.printed;
        print_rows(&table, uses);
    }
    if (is_glance && start.is_cut)
        print_notice(request->arena, "note",
                     "these are the latest %" PRId64 " uses; --limit 0 lists all", limit);
    if (!table.printed && request->format == AUDIT_TEXT)
        print_notice(request->arena, "note", "no recorded use matches");
    if (!table.printed) {
        note_misspelling(request, "rule", request->filter.rule,
                         "SELECT DISTINCT rule FROM (SELECT rule FROM audit_failures"
                         " ORDER BY verdict_id DESC LIMIT 10000) recent");
        note_misspelling(request, "op type", request->filter.op_type,
                         "SELECT DISTINCT op_type FROM (SELECT op_type FROM audit_verdicts"
                         " ORDER BY verdict_id DESC LIMIT 10000) recent WHERE op_type IS NOT NULL");
    }
    if (!start.is_cut)
        note_gaps(request);
    return EXIT_VALID;
}

static tv_rows print_view(const audit_request *request, audit_table table, const char *sql,
                          const char *if_empty) {
    tv_rows rows = fetch_sql(request->arena, request->source, sql, TV_NO_PARAMETERS);
    print_rows(&table, rows);
    if (!rows.count && request->format == AUDIT_TEXT)
        print_notice(request->arena, "note", "%s", if_empty);
    return rows;
}

int audit_pruned(const audit_request *request) {
    static const audit_column columns[] = {
        {"time", "TIME", COLUMN_TIME},
        {"host", "HOST", COLUMN_HOST},
        {"reason", "REASON"},
        {"uses", "USES"},
        {"verdicts", "VERDICTS"},
        {"oldest_time", "OLDEST", COLUMN_TIME},
        {"newest_time", "NEWEST", COLUMN_TIME},
    };
    print_view(request, START_TABLE(request, columns),
               "SELECT time_us, host, reason, uses, verdicts, oldest_time_us, newest_time_us"
               " FROM audit_prunings ORDER BY time_us, host, reason",
               "nothing has been pruned");
    return EXIT_VALID;
}

int audit_hosts(const audit_request *request) {
    static const audit_column columns[] = {
        {"differs", "DIFFERS", COLUMN_FLAG},      {"host", "HOST"},
        {"time", "SINCE", COLUMN_TIME},           {"version", "VERSION"},
        {"rules_digest", "RULES", COLUMN_DIGEST},
    };
    tv_rows hosts =
        print_view(request, START_TABLE(request, columns),
                   "SELECT CAST(CASE rules_digest WHEN (SELECT rules_digest FROM audit_hosts"
                   "  GROUP BY rules_digest ORDER BY count(*) DESC, max(time_us) DESC LIMIT 1)"
                   "  THEN 0 ELSE 1 END AS bigint), host, time_us, version, rules_digest"
                   " FROM audit_hosts ORDER BY 1 DESC, rules_digest, host",
                   "no host has reported yet");
    return hosts.count && hosts.data->integer ? EXIT_INVALID : EXIT_VALID;
}

int audit_disagreements(const audit_request *request) {
    static const audit_column columns[] = {
        {"key", "KEY", COLUMN_DIGEST},
        {"host", "HOST"},
        {"time", "TIME", COLUMN_TIME},
        {"verdict", "VERDICT"},
        {"failed_rules", "FAILED RULES", COLUMN_WORDS},
    };
    if (!request->source->farm)
        tv_raise(request->arena, TENSORVET_MALFORMED,
                 "one host cannot disagree with itself; give --farm");
    tv_rows found = print_view(request, START_TABLE(request, columns),
                               "SELECT key, host, time_us, verdict, failed_rules"
                               " FROM audit_disagreements ORDER BY key, verdict_id, host",
                               "the hosts agree on every key");
    return found.count ? EXIT_INVALID : EXIT_VALID;
}
