#ifndef TV_CLI_DRAW_DOT_H
#define TV_CLI_DRAW_DOT_H

#include "cli/draw/scene.h"

/* Appends the scene as a Graphviz digraph, with the title and the faults above it. */
void append_dot(tv_buffer *out, const scene *s, const char *title, const tensorvet_result *result);

#endif
