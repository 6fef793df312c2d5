/* Pose-graph optimisation: the poses that fit a set of pairwise alignments best. */
#pragma once
#include "dataset-tools/video/track/align.h"

typedef struct {
    int target, source;
    DcAlignment alignment;
} DcGraphEdge;

/* The squared residual, in deviations, that the poses add to the average point of an edge. */
double dc_graph_strain(const DcPose *poses, const DcGraphEdge *edge);

/* Moves all poses but the `fixed` ones, of which each connected part needs one. If `robust`, strained
 * edges count for less. Memory and the time of an iteration are linear in the edges. */
void dc_graph_optimise(DcPose *poses, const bool *fixed, int pose_count, const DcGraphEdge *edges,
                       int edge_count, bool robust);
