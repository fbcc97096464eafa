// What a vendor's folder implements, beyond the names in its binding.hpp.
#pragma once

#include "adapters/stream/driver.hpp"
#include "hal/command.hpp"
#include "hal/compiled.hpp"
#include "ir/program/program_image.hpp"

#include <map>
#include <optional>

namespace reprise::vendor {

using Bytes = std::vector<std::byte>;

// The driver and its devices

struct Installation {
  std::string platform_name, vendor_name;
  uint32_t vendor_id;
  /// As "major.minor".
  std::string version;
};

/// Loads and starts the driver. Throws the reason if there is none, or it has no device.
Installation start_driver();

struct DeviceProperties {
  DeviceFacts facts;
  /// The architecture, as SYCL's backend version shows it.
  std::string architecture;
  std::string pci_address;
  /// The intermediate language that programs may be in; empty for none.
  std::string il_version;
  std::array<uint8_t, 16> uuid{};
  uint32_t compute_units, sub_group_size, clock_khz, memory_clock_khz, memory_bus_bits;
  uint32_t registers_per_group, cache_bytes, constant_bytes;
  bool error_correction, integrated;
  /// The host may use shared memory while a kernel runs, and it can be prefetched.
  bool concurrent_shared;
  bool strong_atomics, virtual_memory;
  /// builtin_image can be had.
  bool builtin_kernels = true;
  /// Null where the vendor has none.
  Images* images = nullptr;
  /// The largest images: width, height and layers, and width, height and depth.
  Extent max_plane{}, max_volume{};
};

DeviceProperties describe_device(int ordinal);

// Memory

struct PointerFacts {
  /// Unknown for pageable host memory.
  ur_usm_type_t type = UR_USM_TYPE_UNKNOWN;
  void* base = nullptr;
  size_t size = 0;
  int ordinal = -1;
};

PointerFacts describe_pointer(const void* pointer);

/// The driver has the functions for it.
bool can_share(int ordinal, Shareable what);
/// The flag that registers pages which the host cannot write, or 0 if the device has none.
unsigned read_only_registration(int ordinal);
/// The descriptor stays the caller's.
Status import_physical(Physical* memory, int file);

/// One side of a copy between addresses.
struct CopySide {
  void* start;
  size_t row_pitch, slice_pitch;
  bool pageable;
};

/// A fill that the driver's memset can do. `value` has `element_size` bytes, which is 1, 2 or 4.
struct Memset {
  void* to;
  uint32_t value;
  size_t element_size, count;
};

Copy3D describe_copy(const CopySide& to, const CopySide& from, const Extent& region);
Status add_copy_node(const stream::DeviceScope& scope, Node* node, Graph graph,
                     std::span<const Node> after, const Copy3D& copy);
/// Defined only where has_memset_nodes.
Status add_memset_node(const stream::DeviceScope& scope, Node* node, Graph graph,
                       std::span<const Node> after, const Memset& memset);

// Programs. Each of these throws an Error whose sentence is the tool's log if that refuses.

struct LoadedModule {
  Module module = nullptr;
  /// One image that loads to the same. Null for the application's own module.
  SharedImage binary;
  /// What is known of its kernels, from whichever image said it.
  std::shared_ptr<const ImageContents> contents = std::make_shared<ImageContents>();
  /// For each kernel that has one, the twin that waits for its predecessors by itself.
  std::map<std::string, std::string> dependent_variants;
};

/// Refuses an application's image that is of another kind, or that the driver would read past.
void check_image(std::span<const std::byte> image, bool is_il);
/// For bytes that have passed that check, or that a compiler gave.
SharedImage read_image(std::span<const std::byte> bytes);
/// The architecture to compile for, for this device.
std::string target_of(int ordinal);
/// Needs no device. Refuses a name that is no architecture of this vendor's.
Compiled compile_source(const std::string& target, const ProgramImage& source,
                        const std::string& options, bool for_linking);
/// Links the images if there are several. The device is current.
LoadedModule load_module(int ordinal, std::span<const SharedImage> images,
                         const std::string& options);
/// The kernels of builtin_kernels.hpp, as an image.
SharedImage builtin_image(int ordinal);
/// What the driver itself says of a kernel that no image described.
std::optional<std::vector<uint32_t>> parameter_sizes_of(Function function);
std::vector<std::string> kernel_names_of(Module module);
/// Lets a kernel have as much dynamic local memory as the device allows.
void allow_local_memory(Function function, size_t bytes);
/// Lets a kernel run in the largest clusters that the device has. Only where it has any.
void allow_large_clusters(Function function);
void set_cache_config(Function function, ur_kernel_cache_config_t config);

// Launches and graphs

struct LaunchShape {
  Function function;
  std::array<uint32_t, 3> groups, group;
  uint32_t local_memory;
  void** parameters;
};

KernelNodeParameters describe_launch(const LaunchShape& shape);
/// For a launch that is cooperative, or has clusters. A cluster is in the order of `shape`.
Status launch_with_options(const LaunchShape& shape, const LaunchOptions& options, Stream stream);
/// Only where the device's facts say dependent_launch.
void add_programmatic_edge(Graph graph, Node from, Node to);

// Defined only where patches_transfers. Each gives false if the driver does not take the change.
bool patch_copy_node(const stream::DeviceScope& scope, Executable executable, Node node,
                     const Copy3D& copy);
bool patch_memset_node(const stream::DeviceScope& scope, Executable executable, Node node,
                       const Memset& memset);
bool enable_node(Executable executable, Node node, bool enabled);

// Defined only where has_conditional_nodes.
/// Holds the kernel `decide`, whose one parameter is a stream::Decision.
SharedImage decision_image();
/// For one conditional node of `graph`.
uint64_t create_condition(const stream::DeviceScope& scope, Graph graph);
/// Gives the node, and the graph that it runs.
std::pair<Node, Graph> add_conditional_node(const stream::DeviceScope& scope, Graph graph,
                                            Node after, uint64_t condition, bool repeats);
// These change a node of a graph, and no executable. The false is as for a patch.
void store_kernel_node(Node node, const KernelNodeParameters& parameters);
bool store_copy_node(Node node, const Copy3D& copy);
bool store_memset_node(Node node, const Memset& memset);
/// Gives later launches the parameters of all of the graph's nodes. Nothing else is promised to
/// reach into a conditional's body. Gives false if the driver does not take them.
bool update_executable(Executable executable, Graph graph);

/// Whether a graph should use a built-in kernel where the driver has a node of its own.
bool prefers_builtin_kernels();

/// What the driver's executable graphs see to by themselves. The adapter guards against the rest.
struct GraphTraits {
  /// Launches of one executable never overlap, on whichever streams.
  bool orders_launches;
  /// A patch leaves the launches already made as they were.
  bool patches_spare_launches;
  /// How many patched nodes an executable may pile up memory for; SIZE_MAX if they take none.
  size_t patch_budget;
};
extern const GraphTraits graph_traits;

/// Called when a graph has all of its nodes.
void finish_graph(Graph graph);

/// How a graph becomes a child of another.
enum class Embedding { clone, move };

// Defined only where has_child_nodes.
/// May refuse a graph that cannot be a child.
Embedding check_child_graph(Graph child);
Node add_child_graph(Graph graph, std::span<const Node> after, Graph child, Embedding how);

} // namespace reprise::vendor
