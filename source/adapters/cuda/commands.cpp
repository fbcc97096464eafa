// Launches, copies and graph nodes in the driver's structs.
#include "adapters/cuda/settings.hpp"
#include "adapters/stream/queue/graph_nodes.hpp"
#include "adapters/stream/vendor.hpp"

#include <set>

namespace reprise::vendor {
namespace {

CUDA_MEMSET_NODE_PARAMS describe_memset(const Memset& memset) {
  return {.dst = stream::address_of(memset.to),
          .value = memset.value,
          .elementSize = static_cast<unsigned>(memset.element_size),
          .width = memset.count,
          .height = 1};
}

/// The driver refuses memory that is mapped in another way, and may refuse a new size.
bool taken(Status status, const char* function) {
  if (status != CUDA_ERROR_INVALID_VALUE)
    stream::check(status, function);
  return status == success;
}

/// Includes those of child graphs, at any depth.
std::set<CUgraphNodeType> node_types_in(Graph graph) {
  std::set<CUgraphNodeType> types;
  for (const Node node : stream::list_nodes(graph)) {
    CUgraphNodeType type{};
    DRIVER_CALL(node_type, node, &type);
    types.insert(type);
    if (type != CU_GRAPH_NODE_TYPE_GRAPH)
      continue;
    Graph child = nullptr;
    DRIVER_CALL(node_child, node, &child);
    types.merge(node_types_in(child));
  }
  return types;
}

} // namespace

const GraphTraits graph_traits{
    .orders_launches = true, .patches_spare_launches = true, .patch_budget = SIZE_MAX};

PointerFacts describe_pointer(const void* pointer) {
  unsigned memory_type = 0, managed = 0;
  CUdeviceptr base = 0;
  PointerFacts facts;
  // Unlike the query for one attribute, this gives zeros and no error for pageable memory.
  std::array keys{CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                  CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE,
                  CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
  std::array<void*, keys.size()> places{&memory_type, &managed, &base, &facts.size, &facts.ordinal};
  DRIVER_CALL(pointer_attributes, keys.size(), keys.data(), places.data(),
              stream::address_of(pointer));
  if (memory_type == 0)
    return {};
  facts.base = reinterpret_cast<void*>(base);
  facts.type = managed                             ? UR_USM_TYPE_SHARED
               : memory_type == CU_MEMORYTYPE_HOST ? UR_USM_TYPE_HOST
                                                   : UR_USM_TYPE_DEVICE;
  return facts;
}

Copy3D describe_copy(const CopySide& to, const CopySide& from, const Extent& region) {
  const auto type = [](const CopySide& side) {
    return side.pageable ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_UNIFIED;
  };
  const auto height = [](const CopySide& side) {
    return side.row_pitch ? side.slice_pitch / side.row_pitch : 0;
  };
  return {.srcMemoryType = type(from),
          .srcHost = from.pageable ? from.start : nullptr,
          .srcDevice = from.pageable ? 0 : stream::address_of(from.start),
          .srcPitch = from.row_pitch,
          .srcHeight = height(from),
          .dstMemoryType = type(to),
          .dstHost = to.pageable ? to.start : nullptr,
          .dstDevice = to.pageable ? 0 : stream::address_of(to.start),
          .dstPitch = to.row_pitch,
          .dstHeight = height(to),
          .WidthInBytes = region[0],
          .Height = region[1],
          .Depth = region[2]};
}

Status add_copy_node(const stream::DeviceScope& scope, Node* node, Graph graph,
                     std::span<const Node> after, const Copy3D& copy) {
  return driver.add_copy_node(node, graph, after.data(), after.size(), &copy, scope.context());
}

Status add_memset_node(const stream::DeviceScope& scope, Node* node, Graph graph,
                       std::span<const Node> after, const Memset& memset) {
  const CUDA_MEMSET_NODE_PARAMS parameters = describe_memset(memset);
  return driver.add_memset_node(node, graph, after.data(), after.size(), &parameters,
                                scope.context());
}

bool patch_copy_node(const stream::DeviceScope& scope, Executable executable, Node node,
                     const Copy3D& copy) {
  return driver.exec_set_copy &&
         taken(driver.exec_set_copy(executable, node, &copy, scope.context()),
               symbol_of::exec_set_copy);
}

bool patch_memset_node(const stream::DeviceScope& scope, Executable executable, Node node,
                       const Memset& memset) {
  const CUDA_MEMSET_NODE_PARAMS parameters = describe_memset(memset);
  return driver.exec_set_memset &&
         taken(driver.exec_set_memset(executable, node, &parameters, scope.context()),
               symbol_of::exec_set_memset);
}

bool enable_node(Executable executable, Node node, bool enabled) {
  return driver.exec_enable &&
         taken(driver.exec_enable(executable, node, enabled), symbol_of::exec_enable);
}

void store_kernel_node(Node node, const KernelNodeParameters& parameters) {
  DRIVER_CALL(node_set_kernel, node, &parameters);
}

bool store_copy_node(Node node, const Copy3D& copy) {
  return taken(driver.node_set_copy(node, &copy), symbol_of::node_set_copy);
}

bool store_memset_node(Node node, const Memset& memset) {
  const CUDA_MEMSET_NODE_PARAMS parameters = describe_memset(memset);
  return taken(driver.node_set_memset(node, &parameters), symbol_of::node_set_memset);
}

bool update_executable(Executable executable, Graph graph) {
  CUgraphExecUpdateResultInfo info{};
  const Status status = driver.exec_update(executable, graph, &info);
  return status != CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE && status != CUDA_ERROR_NOT_SUPPORTED &&
         taken(status, symbol_of::exec_update);
}

uint64_t create_condition(const stream::DeviceScope& scope, Graph graph) {
  CUgraphConditionalHandle handle = 0;
  DRIVER_CALL(create_condition, &handle, graph, scope.context(), 0, 0);
  return handle;
}

std::pair<Node, Graph> add_conditional_node(const stream::DeviceScope& scope, Graph graph,
                                            Node after, uint64_t condition, bool repeats) {
  CUgraphNodeParams parameters{.type = CU_GRAPH_NODE_TYPE_CONDITIONAL};
  parameters.conditional = {condition, repeats ? CU_GRAPH_COND_TYPE_WHILE : CU_GRAPH_COND_TYPE_IF,
                            1, nullptr, scope.context()};
  Node node = nullptr;
  DRIVER_CALL(add_node, &node, graph, &after, nullptr, 1, &parameters);
  return {node, parameters.conditional.phGraph_out[0]};
}

bool prefers_builtin_kernels() {
  return settings().builtin_kernels;
}

KernelNodeParameters describe_launch(const LaunchShape& shape) {
  return {shape.function, shape.groups[0], shape.groups[1],    shape.groups[2], shape.group[0],
          shape.group[1], shape.group[2],  shape.local_memory, shape.parameters};
}

Status launch_with_options(const LaunchShape& shape, const LaunchOptions& options, Stream stream) {
  std::array<CUlaunchAttribute, 2> attributes{};
  unsigned count = 0;
  if (options.cooperative) {
    attributes[count].id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE;
    attributes[count++].value.cooperative = 1;
  }
  if (options.cluster[0]) {
    attributes[count].id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION;
    attributes[count++].value.clusterDim = {options.cluster[0], options.cluster[1],
                                            options.cluster[2]};
  }
  const CUlaunchConfig config{
      shape.groups[0], shape.groups[1],    shape.groups[2], shape.group[0],    shape.group[1],
      shape.group[2],  shape.local_memory, stream,          attributes.data(), count};
  return driver.launch_extended(&config, shape.function, shape.parameters, nullptr);
}

void add_programmatic_edge(Graph graph, Node from, Node to) {
  const CUgraphEdgeData edge{.from_port = CU_GRAPH_KERNEL_NODE_PORT_PROGRAMMATIC,
                             .type = CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC};
  DRIVER_CALL(add_typed_edges, graph, &from, &to, &edge, 1);
}

void finish_graph(Graph /*graph*/) {}

/// A graph with memory nodes cannot be cloned, so the parent takes it over.
Embedding check_child_graph(Graph child) {
  const std::set<CUgraphNodeType> types = node_types_in(child);
  if (types.contains(CU_GRAPH_NODE_TYPE_CONDITIONAL))
    fail(UR_RESULT_ERROR_UNSUPPORTED_FEATURE,
         "a native command holds a conditional node, which CUDA allows in no child graph");
  const bool allocates =
      types.contains(CU_GRAPH_NODE_TYPE_MEM_ALLOC) || types.contains(CU_GRAPH_NODE_TYPE_MEM_FREE);
  if (allocates && (driver.quirks.child_graphs_cannot_allocate || !driver.add_node))
    fail(UR_RESULT_ERROR_UNSUPPORTED_FEATURE,
         "a native command allocates or frees memory, which needs {} from a CUDA 12.9 driver; this "
         "one has {}.{}",
         symbol_of::add_node, driver.release / 1000, driver.release % 1000 / 10);
  return allocates ? Embedding::move : Embedding::clone;
}

Node add_child_graph(Graph graph, std::span<const Node> after, Graph child, Embedding how) {
  Node node = nullptr;
  if (how == Embedding::clone) {
    DRIVER_CALL(add_child_node, &node, graph, after.data(), after.size(), child);
    return node;
  }
  CUgraphNodeParams parameters{.type = CU_GRAPH_NODE_TYPE_GRAPH};
  parameters.graph.graph = child;
  parameters.graph.ownership = CU_GRAPH_CHILD_GRAPH_OWNERSHIP_MOVE;
  DRIVER_CALL(add_node, &node, graph, after.data(), nullptr, after.size(), &parameters);
  return node;
}

} // namespace reprise::vendor
