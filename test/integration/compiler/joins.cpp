#include "joins.hpp"

namespace conformance {
namespace {

struct Programs : testing::Environment {
  std::map<std::pair<const Site*, uintptr_t>, Program> built;

  void TearDown() override { built.clear(); }
}& programs = *static_cast<Programs*>(testing::AddGlobalTestEnvironment(new Programs));

} // namespace

Program& kept_program(const Site& site, uintptr_t key) {
  return programs.built[{&site, key}];
}

void JoinTest::start_over(Options options) {
  stretches_.clear();
  steps_.clear();
  is_finalized_ = false;
  recording.emplace(site, options);
}

const Memory& JoinTest::holding(const Words& contents, Storage storage) {
  return *arrays_.emplace_back(&memory(storage, contents), contents).first;
}

const Memory& JoinTest::words(size_t count, Storage storage) {
  return holding(noise(count, ++seed_), storage);
}

const Memory& JoinTest::floats(size_t count) {
  Words contents = noise(count, ++seed_);
  for (uint32_t& word : contents)
    word = 0x3F800000 | word >> 9;
  return holding(contents);
}

const Memory& JoinTest::table_of(const void* address) {
  const auto bits = reinterpret_cast<uintptr_t>(address);
  return holding({static_cast<uint32_t>(bits), static_cast<uint32_t>(bits >> 32)});
}

void JoinTest::watch(uint8_t* start, size_t count, bool is_compared) {
  const Stretch& stretch =
      stretches_.emplace_back(Stretch{start, noise(count, ++seed_), is_compared});
  check(urEnqueueUSMMemcpy(queue, true, start, stretch.contents.data(), 4 * count, 0, nullptr,
                           nullptr));
}

ur_kernel_handle_t JoinTest::named(const std::string& name) {
  Kernel& own = named_[name];
  if (own == nullptr)
    own = kernel_of(program_with(site, name), name.c_str());
  return own;
}

void JoinTest::add(ur_kernel_handle_t kernel, const Range& range, const Arguments& arguments,
                   const std::vector<ur_kernel_handle_t>& alternatives, const Links& links) {
  steps_.push_back({recording->add(launch(kernel, range, arguments, alternatives), links),
                    std::nullopt, kernel, range, arguments});
}

void JoinTest::add(const Command& command, const Links& links) {
  steps_.push_back({recording->add(command, links), command});
}

void JoinTest::record_only(const Command& command, const Links& links) {
  steps_.push_back({recording->add(command, links)});
}

uint8_t* JoinTest::allocate(size_t count) {
  uint8_t* start = nullptr;
  record_only(allocation(start, 4 * count));
  watch(start, count, false);
  return start;
}

void JoinTest::set(size_t command, uint32_t index, const Argument& argument) {
  Step& step = steps_[command];
  recording->update({{.node = step.node,
                      .arguments = {{index, argument}},
                      .dimensions = static_cast<uint32_t>(step.range.global.size())}});
  step.arguments[index] = argument;
}

void JoinTest::resize(size_t command, const Range& range) {
  const auto dimensions = static_cast<uint32_t>(range.global.size());
  recording->update({{.node = node(command),
                      .dimensions = dimensions,
                      .global = range.global,
                      .local = range.local,
                      .offset = range.offset.empty() ? Sizes(dimensions) : range.offset}});
  steps_[command].range = range;
}

void JoinTest::swap(size_t command, ur_kernel_handle_t kernel) {
  Update update{.node = node(command), .kernel = kernel};
  update.dimensions = static_cast<uint32_t>(steps_[command].range.global.size());
  for (const Argument& argument : steps_[command].arguments)
    update.arguments.push_back({static_cast<uint32_t>(update.arguments.size()), argument});
  recording->update({update});
  steps_[command].kernel = kernel;
}

void JoinTest::enable(size_t command, bool enabled) {
  const urx_enable_update_t update{node(command).handle, enabled};
  check(urxCommandBufferUpdateEnabled(*recording, 1, &update));
  steps_[command].enabled = enabled;
}

void JoinTest::finalize() {
  if (!std::exchange(is_finalized_, true))
    recording->finalize();
}

void JoinTest::optimize() {
  finalize();
  static std::atomic<int> failed_trials;
  const auto count = [](ur_logger_level_t, const char* message, void*) {
    failed_trials += std::string_view(message).find("blames command") != std::string_view::npos;
  };
  const auto adapter = info<ur_adapter_handle_t>(
      urPlatformGetInfo,
      info<ur_platform_handle_t>(urDeviceGetInfo, device, UR_DEVICE_INFO_PLATFORM),
      UR_PLATFORM_INFO_ADAPTER);
  check(urAdapterSetLoggerCallback(adapter, count, nullptr, UR_LOGGER_LEVEL_INFO));
  failed_trials = 0;
  check(urxCommandBufferOptimize(*recording));
  EXPECT_TRUE(trials_may_fail || failed_trials == 0)
      << failed_trials << " trials failed for: " << joins();
}

std::string JoinTest::joins() const {
  return info_text(urxCommandBufferGetInfo, *recording, URX_COMMAND_BUFFER_INFO_JOINS);
}

std::string JoinTest::report() const {
  return info_text(urxCommandBufferGetInfo, *recording, URX_COMMAND_BUFFER_INFO_REPORT);
}

/// Gives what has changed in the memory that is compared. The rest is left empty.
std::vector<Words> JoinTest::read_and_restore() {
  finish();
  std::vector<Words> changes;
  for (const auto& [array, contents] : arrays_)
    if (Words& now = changes.emplace_back(array->read()); now == contents)
      now.clear();
    else
      array->write(contents);
  for (auto& [start, contents, is_compared, was_written] : stretches_) {
    Words now(contents.size());
    check(urEnqueueUSMMemcpy(queue, true, now.data(), start, 4 * now.size(), 0, nullptr, nullptr));
    was_written = now != contents;
    changes.push_back(is_compared && was_written ? now : Words());
  }
  for (const Stretch& each : stretches_)
    check(urEnqueueUSMMemcpy(queue, true, each.start, each.contents.data(),
                             4 * each.contents.size(), 0, nullptr, nullptr));
  return changes;
}

void JoinTest::expect_joins(const std::string& expected, const std::string& reason, Where where) {
  const testing::ScopedTrace trace(where.file_name(), static_cast<int>(where.line()), report());
  EXPECT_EQ(joins(), expected);
  EXPECT_NE(report().find(reason), std::string::npos) << "the report lacks: " << reason;

  for (const Step& step : steps_)
    if (step.enabled && (step.command || step.kernel != nullptr))
      check((step.command ? *step.command : launch(step.kernel, step.range, step.arguments))
                .enqueue(queue));
  const std::vector<Words> eager = read_and_restore();
  EXPECT_NE(eager, std::vector<Words>(eager.size())) << "the commands change nothing";
  recording->submit(queue);
  const std::vector<Words> submitted = read_and_restore();
  for (size_t index = 0; index < eager.size(); ++index)
    EXPECT_TRUE(submitted[index] == eager[index]) << "array " << index << " differs";
}

bool JoinTest::was_written(const uint8_t* temporary) const {
  return std::ranges::find(stretches_, temporary, &Stretch::start)->was_written;
}

} // namespace conformance
