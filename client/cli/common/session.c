#include "cli/common/session.h"

#include "cli/commands.h"
#include "cli/common/descriptions.h"
#include "cli/common/dumps.h"
#include "cli/common/terminal.h"

session *session_open(tv_arena *arena, const check_options *options) {
    session *run = TV_NEW(arena, session, 1);
    *run = (session){.arena = arena, .options = options, .checker = checker_open(arena, options)};
    run->totals.not_checked.arena = arena;
    return run;
}

void session_deliver(session *run, const outcome *item) {
    const tensorvet_result *result = item->result;
    checker_require_known_selectors(run->checker, result);
    totals *sum = &run->totals;
    sum->by_verdict[result->verdict]++;
    sum->functions += item->function != NULL;
    sum->descriptions += item->where.line != 0;
    if (result->verdict != TENSORVET_ERROR) {
        bool is_from_daemon = result->cache != TENSORVET_CACHE_NONE;
        sum->from_daemon += is_from_daemon;
        sum->hits += result->cache == TENSORVET_CACHE_HIT;
        sum->unrecorded += is_from_daemon && !result->recorded;
        sum->with_assumed_target += item->is_target_assumed;
        sum->by_target[item->target] += !item->is_target_assumed;
    }
    sum->partly_checked += result->not_checked_count != 0;
    for (size_t i = 0; i < result->not_checked_count; i++)
        tv_intern(&sum->not_checked, result->not_checked[i], strlen(result->not_checked[i]));
    for (size_t i = 0; i < result->tally_count; i++)
        if (result->tallies[i]->severity == TENSORVET_SEVERITY_ALLOWED)
            sum->silenced += result->tallies[i]->count;
    run->deliver(run->context, item);
}

void session_deliver_failure(session *run, const input *file, const tv_error *error) {
    session_deliver(run, &(outcome){.file = file, .result = failed_result(run->arena, error)});
}

void session_check(session *run, inputs files) {
    tv_arena *arena = run->keeps_descriptions ? run->arena : tv_arena_scratch(run->arena);
    description_reader *descriptions = description_reader_new(arena, run);
    progress line = progress_start();
    dump_jobs *dumps = dump_jobs_start(arena, run, files, &line);
    for (size_t i = 0; i < files.count; i++) {
        const input *file = &files.at[i];
        if (file->kind == INPUT_LINES || file->kind == INPUT_DOCUMENT) {
            read_descriptions(descriptions, file);
            continue;
        }
        flush_descriptions(descriptions);
        if (file->kind == INPUT_DUMP) {
            progress_show(&line, "checking", i, files.count);
            dump_jobs_await(dumps, i);
            progress_hide(&line);
            dump_jobs_deliver(dumps, i);
        } else if (file->kind == INPUT_FAILURE) {
            tv_error error;
            tv_fail(&error, TENSORVET_UNAVAILABLE, "%s", file->failure);
            session_deliver_failure(run, file, &error);
        } else {
            run->totals.skipped_files++;
        }
    }
    flush_descriptions(descriptions);
    if (!run->keeps_descriptions)
        tv_arena_free(arena);

    const uint64_t *verdicts = run->totals.by_verdict;
    if (!(verdicts[TENSORVET_ERROR] || verdicts[TENSORVET_VALID] || verdicts[TENSORVET_INVALID] ||
          verdicts[TENSORVET_UNKNOWN])) {
        tv_error error;
        tv_fail(&error, TENSORVET_MALFORMED, "nothing to check: no description and no PyPTO dump");
        session_deliver_failure(run, &files.at[0], &error);
    }
}

typedef struct {
    tv_arena *arena;
    outcomes found;
} collection;

static void collect(void *context, const outcome *item) {
    collection *all = context;
    TV_PUSH(all->arena, all->found, *item);
}

outcomes session_collect(session *run, const char *path) {
    collection *all = TV_NEW(run->arena, collection, 1);
    all->arena = run->arena;
    run->context = all;
    run->deliver = collect;
    run->keeps_descriptions = true;
    session_check(run, find_inputs(run->arena, (tv_strings){&path, 1}));
    return all->found;
}

int session_finish(const session *run) {
    const check_options *options = run->options;
    for (size_t i = 0; i < options->symbols.count; i++) {
        const declared_symbol *given = options->symbols.at[i];
        if (!given->was_used)
            print_notice(run->arena, "warning",
                         "--symbol %s had no effect: no input has a free symbol named %s",
                         given->text, given->symbol.name);
        else if (!given->was_checked)
            print_notice(run->arena, "warning",
                         "--symbol %s had no effect: the accesses of a graph are checked only with "
                         "--prove",
                         given->text);
    }
    if (run->totals.unrecorded)
        print_notice(run->arena, "warning",
                     "the daemon could not record %s; `tensorvet status` says why",
                     counted(run->arena, run->totals.unrecorded, "verdict"));

    const uint64_t *verdicts = run->totals.by_verdict;
    if (verdicts[TENSORVET_ERROR])
        return EXIT_ERROR;
    if (verdicts[TENSORVET_INVALID])
        return EXIT_INVALID;
    return verdicts[TENSORVET_UNKNOWN] && !options->allow_unknown ? EXIT_UNKNOWN : EXIT_VALID;
}
