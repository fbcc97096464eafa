// UR_LAYER_LIFETIME_VALIDATION and UR_LAYER_LEAK_CHECKING. Both follow the references that the
// client holds. Where the layer cannot know that an object has gone, it lets the call through.
#include "loader/layers/layer.hpp"
#include "loader/layers/walk.hpp"

#include <dlfcn.h>
#include <execinfo.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <set>
#include <utility>
#include <vector>

namespace reprise::loader {
namespace {

constexpr size_t most_leaks_listed = 100;

/// USM allocations have no type.
using Key = std::pair<const void*, const Type*>;

/// Where the client made an object.
struct Origin {
  std::string_view function;
  std::string site;
  std::vector<void*> frames;
};

struct Object {
  /// Counts up as objects are made, and so tells apart two that had one address.
  uint64_t serial = 0;
  uint64_t references = 0;
  /// Its references do not count: a platform, a root device, a default pool.
  bool is_permanent = false;
  /// A query or a callback gave the handle, so another object may be keeping it alive.
  bool is_lent = false;
  /// A command lasts as long as its command buffer.
  const Object* owner = nullptr;
  uint64_t owner_serial = 0;
  Origin origin;

  [[nodiscard]] bool is_alive() const {
    return references || is_permanent || is_lent ||
           (owner && owner->serial == owner_serial && owner->is_alive());
  }
};

Key key_of(const Place& place) {
  return {load<const void*>(place.address), place.type};
}

Key key_of(const Call& call, size_t position) {
  return {load<const void*>(call.arguments[position]), call.function.parameters[position].type};
}

bool is_handle(const Place& place) {
  return place.type && place.type->kind == Kind::handle && load<const void*>(place.address);
}

/// Each frame outside the loader, as addr2line takes it.
std::string describe_frames(const std::vector<void*>& frames) {
  Dl_info self = {}, frame = {};
  dladdr(reinterpret_cast<void*>(&describe_frames), &self);
  std::string text;
  // A sanitizer wraps backtrace(), so its frame comes before the loader's.
  bool has_entered = false;
  for (void* address : frames) {
    if (!dladdr(address, &frame))
      continue;
    has_entered = has_entered || frame.dli_fbase == self.dli_fbase;
    if (!has_entered || frame.dli_fbase == self.dli_fbase)
      continue;
    text += fmt::format("\n    {}+{:#x}{}{}", frame.dli_fname,
                        static_cast<char*>(address) - static_cast<char*>(frame.dli_fbase) - 1,
                        frame.dli_sname ? " " : "", frame.dli_sname ? frame.dli_sname : "");
  }
  return text;
}

class ReferenceLayer final : public Layer {
public:
  ReferenceLayer(const Options& options, Logger& log) : options_(options), log_(log) {}

  ur_result_t run(Call& call) override {
    if (options_.layers & lifetime_validation)
      check_inputs(call);
    // Once the adapter has let go, another thread can be given the same address.
    Object* const dropped = drop_reference(call);

    // An array of handles may be filled only in part, and the client need not ask how far.
    uint64_t filled = 0;
    const Substitute<void*> counted(missing_count(call), &filled);
    ur_event_handle_t offered = call.offered_event();
    const ur_result_t result = call.proceed();

    // A failed link still gives a program, for its log.
    if (result == UR_RESULT_SUCCESS || result == UR_RESULT_ERROR_PROGRAM_LINK_FAILURE) {
      if (!gives_no_reference(call, offered))
        note_outputs(call);
    } else if (dropped) {
      const std::lock_guard lock(mutex_);
      ++dropped->references;
    }
    return result;
  }

  void finish() override { report_leaks("urLoaderTearDown"); }
  void at_exit() override { report_leaks("exit"); }

private:
  void report_leaks(const char* moment) {
    const std::lock_guard lock(mutex_);
    if (!(options_.layers & leak_checking) || std::exchange(has_reported_, true))
      return;
    std::map<uint64_t, const std::pair<const Key, Object>*> leaks;
    for (const auto& entry : objects_) {
      if (entry.second.references)
        leaks[entry.second.serial] = &entry;
    }
    size_t listed = 0;
    for (auto leak = leaks.begin(); leak != leaks.end() && listed++ < most_leaks_listed; ++leak)
      report_leak(leak->second->first, leak->second->second);
    if (!leaks.empty())
      log_.write(UR_LOGGER_LEVEL_ERROR,
                 fmt::format("objects leaked at {}: {}", moment, leaks.size()));
  }

  void report_leak(const Key& key, const Object& object) {
    const std::string what =
        key.second ? fmt::format("{} {} still has {} reference{}", key.second->name, key.first,
                                 object.references, object.references == 1 ? "" : "s")
                   : fmt::format("the allocation at {} was not freed", key.first);
    log_.write(UR_LOGGER_LEVEL_ERROR,
               fmt::format("leak: {}; it came from {}{}{}", what, object.origin.function,
                           object.origin.site, describe_frames(object.origin.frames)));
  }

  void check_inputs(const Call& call) {
    const std::lock_guard lock(mutex_);
    visit_inputs(call.record(), [&](const Place& place) {
      if (!is_handle(place))
        return;
      const Key key = key_of(place);
      const auto found = objects_.find(key);
      if (found == objects_.end())
        fail(place.type->invalid, "{} is {}, which no call has returned as a {}", place.path(),
             key.first, place.type->name);
      // These name what a command already holds.
      const bool is_held = place.member.name == "hNewKernel" || place.member.name == "hOldBuffer";
      if (!found->second.is_alive() && !is_held)
        fail(place.type->invalid, "{} is {}, which came from {}, but {} has been released",
             place.path(), key.first, found->second.origin.function,
             found->second.owner ? "its owner" : "its last reference");
    });
  }

  /// Two calls give a new object only at times, and otherwise one that the client has passed in.
  bool gives_no_reference(const Call& call, ur_event_handle_t offered) {
    const std::lock_guard lock(mutex_);
    if (call.is(UR_FUNCTION_QUEUE_BEGIN_GRAPH_CAPTURE_EXP))
      queues_with_new_graph_.insert(key_of(call, 0));
    if (call.is(UR_FUNCTION_QUEUE_END_GRAPH_CAPTURE_EXP))
      return queues_with_new_graph_.erase(key_of(call, 0)) == 0;
    if (!offered || offered != call.offered_event())
      return false;
    // A stale handle may have had the address of the new event.
    const auto found = objects_.find({offered, call.function.parameters.back().type});
    return found != objects_.end() && found->second.references;
  }

  /// Gives the object that lost a reference, if any did. Entries are never erased, so it stays.
  Object* drop_reference(const Call& call) {
    const bool frees = call.frees_memory();
    if (!frees && call.function.effect != Effect::release)
      return nullptr;
    const Key key = frees ? Key(*call.find<void*>("pMem"), nullptr)
                          : key_of(call, call.function.parameters.size() - 1);
    std::unique_lock lock(mutex_);
    const auto found = objects_.find(key);
    if (found == objects_.end() || found->second.is_permanent)
      return nullptr;
    if (found->second.references) {
      --found->second.references;
      return &found->second;
    }
    lock.unlock();
    // The driver's own API may have allocated that address since.
    if (frees)
      return nullptr;
    const std::string cause = fmt::format("{} is {}, to which the client holds no reference",
                                          call.function.parameters.back().name, key.first);
    if (options_.layers & lifetime_validation)
      throw Error(key.second->invalid, cause);
    log_.write(UR_LOGGER_LEVEL_ERROR, fmt::format("{}: {}", call.function.name, cause));
    return nullptr;
  }

  static void** missing_count(const Call& call) {
    for (const Member& each : call.function.parameters) {
      if (each.filled < 0 || each.role == Role::answer ||
          !load<void*>(call.record().address_of(each)))
        continue;
      auto* count = static_cast<void**>(call.arguments[each.filled]);
      return *count ? nullptr : count;
    }
    return nullptr;
  }

  Origin origin_of(const Call& call) {
    Origin origin = {call.function.name};
    if (options_.layers & leak_checking) {
      std::array<void*, 32> frames = {};
      origin.frames.assign(frames.begin(),
                           frames.begin() + backtrace(frames.data(), frames.size()));
      origin.site = call_site(options_);
    }
    return origin;
  }

  void add_reference(const Call& call, const Key& key) {
    Origin origin = origin_of(call);
    const std::lock_guard lock(mutex_);
    Object& object = objects_[key];
    if (object.is_permanent)
      return;
    if (!object.references || !key.second)
      object = {.serial = ++last_serial_, .origin = std::move(origin)};
    ++object.references;
  }

  void note_handle(const Call& call, const Place& place) {
    const Key key = key_of(place);
    const bool is_lent = place.parent || place.member.role == Role::answer ||
                         call.is(UR_FUNCTION_QUEUE_GET_GRAPH_EXP);
    if (!is_lent && !place.member.is_borrowed && place.type->is_counted)
      return add_reference(call, key);

    const std::lock_guard lock(mutex_);
    Object& object = objects_[key];
    if (!object.is_alive())
      object = {.serial = ++last_serial_, .origin = {call.function.name}};
    if (is_lent || object.references) {
      object.is_lent = true;
    } else if (call.function.parameters[0].name == "hCommandBuffer") {
      object.owner = &objects_[key_of(call, 0)];
      object.owner_serial = object.owner->serial;
    } else {
      object.is_permanent = true;
    }
  }

  void note_outputs(const Call& call) {
    visit_outputs(call.record(), [&](const Place& place) {
      if (is_handle(place))
        note_handle(call, place);
    });
    if (const auto* memory = call.find<void**>("ppMem"); memory && call.function.id >= 0)
      add_reference(call, {**memory, nullptr});

    if (call.function.effect == Effect::retain || call.is(UR_FUNCTION_EVENT_SET_CALLBACK)) {
      const std::lock_guard lock(mutex_);
      const auto found = objects_.find(key_of(call, 0));
      if (found == objects_.end() || found->second.is_permanent)
        return;
      if (call.function.effect == Effect::retain)
        ++found->second.references;
      else
        found->second.is_lent = true;
    }
  }

  const Options options_;
  Logger& log_;
  std::mutex mutex_;
  std::map<Key, Object> objects_;
  std::set<Key> queues_with_new_graph_;
  uint64_t last_serial_ = 0;
  bool has_reported_ = false;
};

} // namespace

std::unique_ptr<Layer> make_reference_layer(const Options& options, Logger& log) {
  return std::make_unique<ReferenceLayer>(options, log);
}

} // namespace reprise::loader
