#include "cli/blame/history.h"

#include <stdlib.h>

#include "check/graph/pipeline.h"
#include "wire/wire.h"

typedef struct {
    tv_strings broken;
    size_t output_count;
    tensorvet_location loc;
    bool is_exempt;
} inspection;

/* Most rules apply at one stage only, long after the pass that made the fault. So each graph is
 * checked once more, by all of them. That is no verdict, and stays out of the daemon's record. */
const void *history_inspect(history *past, size_t thread, tv_arena *into,
                            const tv_description *function) {
    const char *all_rules = "graph";
    tv_graph graph = *function->graph;
    graph.has_checks = true;
    graph.checks = (tv_strings){&all_rules, 1};
    /* ExpandFunction ends a control shell's exemption, but does not make the faults that then show.
     */
    bool is_exempt = tv_is_control_shell(graph.dump);
    tv_dump_facts ordinary = {0};
    graph.dump = is_exempt ? &ordinary : graph.dump;
    tv_description probe = {TV_KIND_GRAPH, .graph = &graph, .target = function->target};

    tv_arena *scratch = tv_arena_scratch(into);
    tv_buffer encoded = {.arena = scratch};
    tv_encode_description(&encoded, &probe);
    const tensorvet_result *result =
        checker_check_here(past->run->checker, thread, scratch, tv_buffer_bytes(&encoded));
    inspection *found = TV_NEW(into, inspection, 1);
    found->is_exempt = is_exempt;
    found->output_count = graph.outputs.count;
    found->loc = (tensorvet_location){copy_of(into, graph.loc.file), graph.loc.line};
    found->broken =
        (tv_strings){TV_NEW(into, const char *, result->tally_count), result->tally_count};
    for (size_t i = 0; i < result->tally_count; i++)
        found->broken.at[i] = copy_of(into, result->tallies[i]->rule);
    tv_arena_free(scratch);
    return found;
}

static tv_strings copy_strings(tv_arena *arena, const char *const *texts, size_t count) {
    tv_strings copy = {TV_NEW(arena, const char *, count), count};
    for (size_t i = 0; i < count; i++)
        copy.at[i] = copy_of(arena, texts[i]);
    return copy;
}

static snapshot snapshot_of(tv_arena *arena, const outcome *item) {
    const tensorvet_result *result = item->result;
    const inspection *found = item->inspection;
    if (result->verdict == TENSORVET_ERROR)
        return (snapshot){item->file};
    snapshot graph = {
        .file = item->file,
        .graph = copy_of(arena, item->function),
        .sightings = {TV_NEW(arena, sighting, result->diagnostic_count), result->diagnostic_count},
        .tallies = {TV_NEW(arena, tensorvet_tally, result->tally_count), result->tally_count},
        .broken = copy_strings(arena, found->broken.at, found->broken.count),
        .not_checked = copy_strings(arena, result->not_checked, result->not_checked_count),
        .output_count = found->output_count,
        .loc = {copy_of(arena, found->loc.file ? found->loc.file : ""), found->loc.line},
        .has_omitted = result->omitted != 0,
        .is_exempt = found->is_exempt,
    };
    for (size_t i = 0; i < graph.sightings.count; i++)
        graph.sightings.at[i] = sighting_copy(arena, sighting_in(item, i));
    for (size_t i = 0; i < graph.tallies.count; i++) {
        graph.tallies.at[i] = *result->tallies[i];
        graph.tallies.at[i].rule = copy_of(arena, result->tallies[i]->rule);
    }
    return graph;
}

void history_add(history *past, const outcome *item) {
    tv_arena *arena = past->run->arena;
    const tv_dump_path *place = &item->file->place;
    snapshot graph = snapshot_of(arena, item);
    if (place->stage.when && !place->is_milestone)
        TV_PUSH(arena, past->of_passes, graph);
    else
        TV_PUSH(arena, past->others, graph);
}

/* The strategies number their passes separately, and older releases have no folder for each. These
 * passes are the whole of those that run before and after the main one. */
typedef enum {
    UNROLLING,
    MAIN_STRATEGY,
    ON_ROOTS
} phase;

static phase phase_of(const tv_dump_path *place) {
    const char *pass = place->stage.pass;
    if (tv_equal(pass, "LoopUnroll"))
        return UNROLLING;
    return tv_equal(pass, "DynAttrToStatic") || tv_equal(pass, "LoopaxesProc") ? ON_ROOTS
                                                                               : MAIN_STRATEGY;
}

static int compare_numbers(long a, long b) {
    return (a > b) - (a < b);
}

static int compare_strategies(const tv_dump_path *a, const tv_dump_path *b) {
    int order = compare_numbers(phase_of(a), phase_of(b));
    order = order ? order : compare_numbers(a->strategy_number, b->strategy_number);
    return order ? order : strcmp(a->strategy, b->strategy);
}

static int compare_stages(const tv_dump_path *a, const tv_dump_path *b) {
    int order = compare_strategies(a, b);
    order = order ? order : compare_numbers(a->pass_number, b->pass_number);
    order = order ? order : strcmp(a->stage.pass, b->stage.pass);
    return order ? order : compare_numbers(a->stage.when, b->stage.when);
}

static int compare_functions(const input *a, const input *b) {
    int order = strcmp(a->run->directory, b->run->directory);
    return order ? order : strcmp(a->place.function, b->place.function);
}

static int compare_snapshots(const void *first, const void *second) {
    const input *a = ((const snapshot *)first)->file;
    const input *b = ((const snapshot *)second)->file;
    int order = compare_functions(a, b);
    order = order ? order : compare_stages(&a->place, &b->place);
    return order ? order : compare_numbers(a - b, 0);
}

void history_order(history *past) {
    tv_arena *arena = past->run->arena;
    const snapshot *all = past->of_passes.at;
    if (all)
        qsort(past->of_passes.at, past->of_passes.count, sizeof *all, compare_snapshots);
    for (size_t i = 0; all && i < past->of_passes.count; i++) {
        const tv_dump_path *place = &all[i].file->place;
        if (i == 0 || compare_functions(all[i - 1].file, all[i].file))
            TV_PUSH(arena, past->chains, (chain){place->function});
        chain *line = &past->chains.at[past->chains.count - 1];
        if (!line->steps.count || compare_stages(&all[i - 1].file->place, place))
            TV_PUSH(arena, line->steps, (step){place, {&all[i], 0}});
        line->steps.at[line->steps.count - 1].graphs.count++;
    }
}

bool is_start(const tv_dump_path *place) {
    return place->stage.when == TV_BEFORE && place->pass_number == 0 && phase_of(place) != ON_ROOTS;
}

int passes_between(const tv_dump_path *earlier, const tv_dump_path *later) {
    int done_later = later->pass_number + (later->stage.when == TV_AFTER);
    if (compare_strategies(earlier, later) == 0)
        return done_later - earlier->pass_number - (earlier->stage.when == TV_AFTER);
    bool is_last =
        earlier->stage.when == TV_AFTER &&
        (phase_of(earlier) == UNROLLING || tv_equal(earlier->stage.pass, "CodegenPreproc"));
    return is_last && phase_of(later) == phase_of(earlier) + 1 ? done_later : -1;
}

uint64_t reported_count(const snapshot *graph, const char *rule) {
    uint64_t count = 0;
    for (size_t i = 0; i < graph->tallies.count; i++) {
        const tensorvet_tally *tally = &graph->tallies.at[i];
        if (tally->severity != TENSORVET_SEVERITY_ALLOWED && tv_equal(tally->rule, rule))
            count += tally->count;
    }
    return count;
}
