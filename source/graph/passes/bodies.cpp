#include "graph/passes/member.hpp"

namespace reprise {
namespace {

/// When there are more, it starts afresh.
constexpr size_t kept_operations = 200000;

struct Bodies {
  /// A language, the digest of a program's images, a kernel's name and whether it has an offset. A
  /// fill or a copy has a name of its own, and no image.
  using Key = std::tuple<const ir::Language*, Digest, std::string, bool>;
  struct Module {
    const ir::Language* language;
    std::weak_ptr<const ProgramImage> image;
    std::shared_ptr<const ir::Reader> reader;
  };

  std::mutex mutex;
  /// The body, or why there is none.
  std::map<Key, std::variant<std::shared_ptr<const ir::Body>, std::string>> known;
  size_t operations = 0;
  /// The last few that were read. Neighbouring kernels usually come from one module.
  std::list<Module> modules;

  std::shared_ptr<const ir::Reader> reader_of(const ir::Language& language,
                                              const SharedImage& image) {
    constexpr size_t kept_modules = 4;
    modules.remove_if([](const Module& each) { return each.image.expired(); });
    for (const Module& each : modules)
      if (each.language == &language && each.image.lock() == image)
        return each.reader;
    if (modules.size() == kept_modules)
      modules.pop_back();
    return modules.emplace_front(Module{&language, image, language.open(*image)}).reader;
  }

  ir::Body read_linked(const ir::Language& language, std::span<const SharedImage> images,
                       const std::string& kernel) {
    const auto own = std::ranges::find_if(
        images, [&](const SharedImage& image) { return image->contents().find(kernel); });
    if (own == images.end())
      ir::refuse("is in a program that was linked from several modules");
    std::vector<std::shared_ptr<const ir::Reader>> readers;
    std::vector<const ir::Reader*> libraries;
    for (const SharedImage& image : images)
      if (image != *own)
        libraries.push_back(readers.emplace_back(reader_of(language, image)).get());
    return reader_of(language, *own)->read_linked(kernel, libraries);
  }

  std::shared_ptr<const ir::Body> find(const Key& key, const std::function<ir::Body()>& read) {
    const std::lock_guard lock(mutex);
    if (operations > kept_operations) {
      known.clear();
      operations = 0;
    }
    auto found = known.find(key);
    if (found == known.end()) {
      try {
        auto body = std::make_shared<const ir::Body>(read());
        operations += body->operations.size();
        found = known.emplace(key, std::move(body)).first;
      } catch (const Error& error) {
        ++operations;
        found = known.emplace(key, error.what()).first;
      }
    }
    if (const auto* obstacle = std::get_if<std::string>(&found->second))
      ir::refuse("{}", *obstacle);
    return std::get<0>(found->second);
  }
}& bodies = *new Bodies;

} // namespace

std::shared_ptr<const ir::Body> body_of(const Member& member, const Device& device) {
  // Automatic replay asks on any device.
  if (!device.facts().language)
    ir::refuse("is on a device that takes no code that the compiler can write");
  const ir::Language& language = *device.facts().language;
  const Launch* launch = member.command->launch();
  if (!launch) {
    const bool copies = std::holds_alternative<Copy>(**member.command);
    return bodies.find({&language, {}, std::to_string(member.width), copies},
                       [&] { return language.transfer(copies, member.width); });
  }
  const std::vector<SharedImage> images = launch->kernel->program().code_for(device);
  if (images.empty())
    ir::refuse("is in a program that was made from a native handle");
  const std::string& name = launch->kernel->name();
  const bool is_shifted = language.is_text() && launch->range.offset != Extent{};
  return bodies.find({&language, digest_of_all(images), name, is_shifted}, [&] {
    return images.size() > 1 ? bodies.read_linked(language, images, name)
                             : bodies.reader_of(language, images[0])->read(name, is_shifted);
  });
}

Digest digest_of_all(std::span<const SharedImage> images) {
  std::vector<Digest> digests;
  for (const SharedImage& image : images)
    digests.push_back(image->hash());
  return digest_of(std::as_bytes(std::span(digests)));
}

} // namespace reprise
