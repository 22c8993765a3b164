/* A graph's nodes, and the edges between them. */
#include "hip.h"

static void free_node(void *pointer) {
  hipGraphNode_t node = pointer;
  g_ptr_array_unref(node->after);
  gt_clear_command(&node->command);
  g_free(node);
}

hipError_t hipGraphCreate(hipGraph_t *graph, unsigned flags) {
  GT_REQUIRE(graph && !flags, hipErrorInvalidValue);
  *graph = g_new(struct ihipGraph, 1);
  (*graph)->nodes = g_ptr_array_new_with_free_func(free_node);
  return hipSuccess;
}

hipError_t hipGraphDestroy(hipGraph_t graph) {
  GT_REQUIRE(graph, hipErrorInvalidValue);
  g_ptr_array_unref(graph->nodes);
  g_free(graph);
  return hipSuccess;
}

hipError_t gt_add_node(hipGraphNode_t *result, hipGraph_t graph, const hipGraphNode_t *after,
                       size_t count, gt_command command) {
  static _Atomic uint64_t last_number;
  g_auto(gt_command) owned = command;
  GT_TRY(owned.refusal);
  GT_REQUIRE(result && graph && (after || !count), hipErrorInvalidValue);
  for (size_t i = 0; i < count; i++)
    GT_REQUIRE(g_ptr_array_find(graph->nodes, after[i], NULL), hipErrorInvalidValue);
  hipGraphNode_t node = g_new(struct hipGraphNode, 1);
  *node = (struct hipGraphNode){g_ptr_array_new(), gt_share_command(&owned), ++last_number};
  for (size_t i = 0; i < count; i++)
    g_ptr_array_add(node->after, after[i]);
  g_ptr_array_add(graph->nodes, node);
  *result = node;
  return hipSuccess;
}

hipError_t hipGraphAddDependencies(hipGraph_t graph, const hipGraphNode_t *from,
                                   const hipGraphNode_t *to, size_t count) {
  GT_REQUIRE(graph && (!count || (from && to)), hipErrorInvalidValue);
  for (size_t i = 0; i < count; i++) {
    GT_REQUIRE(g_ptr_array_find(graph->nodes, from[i], NULL) &&
                   g_ptr_array_find(graph->nodes, to[i], NULL),
               hipErrorInvalidValue);
    g_ptr_array_add(to[i]->after, from[i]);
  }
  return hipSuccess;
}

hipError_t hipGraphGetNodes(hipGraph_t graph, hipGraphNode_t *nodes, size_t *count) {
  GT_REQUIRE(graph && count, hipErrorInvalidValue);
  for (size_t i = 0; nodes && i < *count; i++)
    nodes[i] = i < graph->nodes->len ? graph->nodes->pdata[i] : NULL;
  *count = nodes ? MIN(*count, graph->nodes->len) : graph->nodes->len;
  return hipSuccess;
}
