/* The kinds of node, and a graph's instances. An instance is its commands in running order. */
#include "hip.h"

typedef struct step {
  gt_command command;
  uint64_t node; /* its number, since the graph may be gone */
} step;

struct hipGraphExec {
  GArray *steps;
};

hipError_t hipGraphAddEmptyNode(hipGraphNode_t *result, hipGraph_t graph,
                                const hipGraphNode_t *after, size_t count) {
  return gt_add_node(result, graph, after, count, (gt_command){0});
}

hipError_t hipGraphAddKernelNode(hipGraphNode_t *result, hipGraph_t graph,
                                 const hipGraphNode_t *after, size_t count,
                                 const hipKernelNodeParams *launch) {
  return gt_add_node(result, graph, after, count, gt_kernel_command(launch));
}

hipError_t hipGraphAddMemcpyNode(hipGraphNode_t *result, hipGraph_t graph,
                                 const hipGraphNode_t *after, size_t count,
                                 const hipMemcpy3DParms *copy) {
  return gt_add_node(result, graph, after, count, gt_box_copy_command(copy));
}

hipError_t hipGraphAddMemcpyNode1D(hipGraphNode_t *result, hipGraph_t graph,
                                   const hipGraphNode_t *after, size_t count, void *to,
                                   const void *from, size_t size, hipMemcpyKind kind) {
  return gt_add_node(result, graph, after, count, gt_copy_command(to, from, size, kind));
}

hipError_t hipGraphAddMemsetNode(hipGraphNode_t *result, hipGraph_t graph,
                                 const hipGraphNode_t *after, size_t count,
                                 const hipMemsetParams *fill) {
  return gt_add_node(result, graph, after, count, gt_fill_command(fill));
}

hipError_t hipGraphAddHostNode(hipGraphNode_t *result, hipGraph_t graph,
                               const hipGraphNode_t *after, size_t count,
                               const hipHostNodeParams *call) {
  GT_REQUIRE(call, hipErrorInvalidValue);
  return gt_add_node(result, graph, after, count, gt_host_command(call->fn, call->userData));
}

static hipError_t replace_command(gt_command *old, gt_command new) {
  GT_TRY(new.refusal);
  gt_clear_command(old);
  *old = new;
  return hipSuccess;
}

hipError_t hipGraphKernelNodeSetParams(hipGraphNode_t node, const hipKernelNodeParams *launch) {
  GT_REQUIRE(node, hipErrorInvalidValue);
  return replace_command(&node->command, gt_kernel_command(launch));
}

static bool is_ready(hipGraphNode_t node, GHashTable *placed) {
  for (unsigned i = 0; i < node->after->len; i++)
    if (!g_hash_table_contains(placed, node->after->pdata[i]))
      return false;
  return !g_hash_table_contains(placed, node);
}

static void clear_step(void *pointer) { gt_clear_command(&((step *)pointer)->command); }

/* NULL if the graph has a circle. */
static GArray *order_steps(hipGraph_t graph) {
  g_autoptr(GArray) steps = g_array_new(false, false, sizeof(step));
  g_array_set_clear_func(steps, clear_step);
  g_autoptr(GHashTable) placed = g_hash_table_new(NULL, NULL);
  while (steps->len < graph->nodes->len) {
    unsigned before = steps->len;
    for (unsigned i = 0; i < graph->nodes->len; i++) {
      hipGraphNode_t node = graph->nodes->pdata[i];
      if (is_ready(node, placed) && g_hash_table_add(placed, node))
        g_array_append_vals(steps, &(step){gt_share_command(&node->command), node->number}, 1);
    }
    if (steps->len == before)
      return NULL;
  }
  return g_steal_pointer(&steps);
}

hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t *instance, hipGraph_t graph,
                                        unsigned long long flags) {
  GT_REQUIRE(instance && graph && flags <= hipGraphInstantiateFlagAutoFreeOnLaunch,
             hipErrorInvalidValue);
  GArray *steps = order_steps(graph);
  GT_REQUIRE(steps, hipErrorInvalidValue);
  *instance = g_new(struct hipGraphExec, 1);
  (*instance)->steps = steps;
  return hipSuccess;
}

hipError_t hipGraphInstantiate(hipGraphExec_t *instance, hipGraph_t graph, hipGraphNode_t *culprit,
                               char *log, size_t log_size) {
  (void)culprit;
  if (log && log_size)
    *log = 0;
  return hipGraphInstantiateWithFlags(instance, graph, 0);
}

hipError_t hipGraphExecDestroy(hipGraphExec_t instance) {
  GT_REQUIRE(instance, hipErrorInvalidValue);
  g_array_unref(instance->steps);
  g_free(instance);
  return hipSuccess;
}

hipError_t hipGraphExecKernelNodeSetParams(hipGraphExec_t instance, hipGraphNode_t node,
                                           const hipKernelNodeParams *launch) {
  GT_REQUIRE(instance && node, hipErrorInvalidValue);
  for (unsigned i = 0; i < instance->steps->len; i++) {
    step *each = &g_array_index(instance->steps, step, i);
    if (each->node == node->number)
      return replace_command(&each->command, gt_kernel_command(launch));
  }
  return gt_status(hipErrorInvalidValue);
}

hipError_t hipGraphUpload(hipGraphExec_t instance, hipStream_t stream) {
  GT_REQUIRE(instance, hipErrorInvalidValue);
  GT_REQUIRE(gt_stream_device(stream) >= 0, hipErrorInvalidHandle);
  return hipSuccess;
}

hipError_t hipGraphLaunch(hipGraphExec_t instance, hipStream_t stream) {
  GT_TRY(hipGraphUpload(instance, stream));
  for (unsigned i = 0; i < instance->steps->len; i++)
    GT_TRY(gt_submit(stream, gt_share_command(&g_array_index(instance->steps, step, i).command)));
  return hipSuccess;
}
