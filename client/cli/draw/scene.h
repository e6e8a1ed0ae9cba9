/* The part of a graph that a picture shows. Its size does not depend on the graph's. */
#ifndef TV_CLI_DRAW_SCENE_H
#define TV_CLI_DRAW_SCENE_H

#include "model/description.h"

enum {
    MOST_FAULTS = 8
};

typedef struct framing {
    size_t most_ops;
    size_t radius;      /* in steps from op to op */
    const char *around; /* an op's id, or NULL to frame the faults */
} framing;

typedef struct actor {
    bool is_shown;
    uint8_t faults; /* bit k: the scene's fault k names it */
} actor;

typedef struct scene {
    struct tv_inspection *in;
    const tensorvet_diagnostic *faults[MOST_FAULTS];
    size_t fault_count;
    TV_VECTOR(uint32_t) ops;
    TV_VECTOR(uint32_t) tensors;
    actor *op_actors; /* by position in the graph */
    actor *tensor_actors;
    const char *centre; /* what the ops were chosen around, in words */
} scene;

/* The description is a decoded graph, and the result is its own. Raises if `around` names no op. */
scene *frame_scene(tv_arena *arena, const tv_description *description,
                   const tensorvet_result *result, framing frame);

#endif
