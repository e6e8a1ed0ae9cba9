/* The rows that the views give of a verdict. They repeat what its encodings hold, and the key does
 * not cover them. Each is a line of text here, so that they can be compared. Both may raise. */
#ifndef TV_CLI_AUDIT_READABLE_ROWS_H
#define TV_CLI_AUDIT_READABLE_ROWS_H

#include "cli/audit/source.h"
#include "store/store.h"

tv_rows fetch_readable_rows(tv_arena *arena, const audit_source *source, int64_t verdict_id);

/* Raises TENSORVET_MALFORMED unless they are the rows that a daemon writes for this record. */
void require_readable_rows(tv_arena *arena, tv_rows found, const tv_record *record);

#endif
