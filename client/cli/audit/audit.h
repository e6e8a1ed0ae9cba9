/* The commands of `tensorvet audit`. Each returns the exit status, and may raise. */
#ifndef TV_CLI_AUDIT_AUDIT_H
#define TV_CLI_AUDIT_AUDIT_H

#include "cli/audit/filter.h"
#include "cli/audit/table.h"
#include "cli/commands.h"

typedef struct audit_request {
    tv_arena *arena;
    const audit_source *source;
    audit_filter filter;
    audit_format format;
    const char *operand; /* the key of show, the file of backup */
    bool has_limit;
    int64_t limit; /* 0: none */
    const char *rules_directory;
    bool wants_description_only;
} audit_request;

int audit_list(const audit_request *request);
int audit_show(const audit_request *request);
int audit_summary(const audit_request *request);
int audit_replay(const audit_request *request);
int audit_backup(const audit_request *request);
int audit_hosts(const audit_request *request);
int audit_disagreements(const audit_request *request);
int audit_pruned(const audit_request *request);

#define START_TABLE(request, columns)                                                              \
    start_table((request)->arena, (request)->format, (request)->source->farm, columns,             \
                TV_COUNT(columns))

/* Says on standard error if the filter's span has uses that were pruned or lost. */
void note_gaps(const audit_request *request);

#endif
