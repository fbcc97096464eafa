// Launches, copies and graph nodes in the runtime's structs.
#include "adapters/stream/queue/graph_nodes.hpp"
#include "adapters/stream/vendor.hpp"

namespace reprise::vendor {

PointerFacts describe_pointer(const void* pointer) {
  hipPointerAttribute_t attributes{};
  const Status status = driver.pointer_attributes(&attributes, pointer);
  // For pageable memory ROCm 5 gives this error, and later versions a type of its own.
  if (status == hipErrorInvalidValue)
    return {};
  stream::check(status, symbol_of::pointer_attributes);
  PointerFacts facts{.ordinal = attributes.device};
  if (attributes.isManaged)
    facts.type = UR_USM_TYPE_SHARED;
  else if (attributes.type == hipMemoryTypeHost)
    facts.type = UR_USM_TYPE_HOST;
  else if (attributes.type == hipMemoryTypeDevice)
    facts.type = UR_USM_TYPE_DEVICE;
  else
    return {};
  DRIVER_CALL(address_range, &facts.base, &facts.size, stream::address_of(pointer));
  return facts;
}

Copy3D describe_copy(const CopySide& to, const CopySide& from, const Extent& region) {
  // With no logical width, the runtime skips a size check that refuses a short last slice.
  const auto pitched = [](const CopySide& side) {
    return hipPitchedPtr{side.start, side.row_pitch, 0,
                         side.row_pitch ? side.slice_pitch / side.row_pitch : 0};
  };
  // Left to find the direction, ROCm 5.7 adds an address's offset in pinned memory twice.
  const hipMemcpyKind kind = from.pageable
                                 ? (to.pageable ? hipMemcpyHostToHost : hipMemcpyHostToDevice)
                                 : (to.pageable ? hipMemcpyDeviceToHost : hipMemcpyDeviceToDevice);
  return {.srcPtr = pitched(from),
          .dstPtr = pitched(to),
          .extent = {region[0], region[1], region[2]},
          .kind = kind};
}

Status add_copy_node(const stream::DeviceScope& /*scope*/, Node* node, Graph graph,
                     std::span<const Node> after, const Copy3D& copy) {
  if (copy.extent.height > 1 || copy.extent.depth > 1)
    return driver.add_copy_node(node, graph, after.data(), after.size(), &copy);
  return driver.add_linear_copy_node(node, graph, after.data(), after.size(), copy.dstPtr.ptr,
                                     copy.srcPtr.ptr, copy.extent.width, hipMemcpyDefault);
}

bool prefers_builtin_kernels() {
  return false;
}

KernelNodeParameters describe_launch(const LaunchShape& shape) {
  return {.blockDim = {shape.group[0], shape.group[1], shape.group[2]},
          .func = shape.function,
          .gridDim = {shape.groups[0], shape.groups[1], shape.groups[2]},
          .kernelParams = shape.parameters,
          .sharedMemBytes = shape.local_memory};
}

/// No device has clusters, so the launch is cooperative.
Status launch_with_options(const LaunchShape& shape, const LaunchOptions& /*options*/,
                           Stream stream) {
  return driver.launch_cooperative(shape.function, shape.groups[0], shape.groups[1],
                                   shape.groups[2], shape.group[0], shape.group[1], shape.group[2],
                                   shape.local_memory, stream, shape.parameters);
}

/// No kernel starts early on HIP, so an ordinary edge is the same.
void add_programmatic_edge(Graph graph, Node from, Node to) {
  DRIVER_CALL(add_edges, graph, &from, &to, 1);
}

void finish_graph(Graph graph) {
  if (driver.quirks.roots_start_early) {
    const std::vector<Node> roots = stream::list_nodes(graph, driver.graph_roots);
    if (roots.size() == 1)
      return;
    Node head = nullptr;
    DRIVER_CALL(add_empty_node, &head, graph, nullptr, 0);
    for (const Node root : roots)
      DRIVER_CALL(add_edges, graph, &head, &root, 1);
  }
}

} // namespace reprise::vendor
