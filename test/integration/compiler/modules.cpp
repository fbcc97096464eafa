#include "modules.hpp"

#include "joins.hpp"

#include <filesystem>
#include <fstream>

namespace conformance {
namespace {

constexpr size_t header_words = 5;
constexpr uint16_t op_entry_point = 15;

std::map<std::string, std::shared_ptr<Words>> read_modules() {
  std::map<std::string, std::shared_ptr<Words>> by_kernel;
  for (const auto& file : std::filesystem::directory_iterator(MODULES_FOLDER)) {
    if (file.path().extension() != ".spv")
      continue;
    const auto module = std::make_shared<Words>(file.file_size() / 4);
    Words& words = *module;
    std::ifstream(file.path(), std::ios::binary)
        .read(reinterpret_cast<char*>(words.data()), static_cast<ptrdiff_t>(4 * words.size()));
    for (size_t at = header_words; at < words.size(); at += words[at] >> 16)
      if (static_cast<uint16_t>(words[at]) == op_entry_point)
        by_kernel[reinterpret_cast<const char*>(&words[at + 3])] = module;
  }
  return by_kernel;
}

} // namespace

const Words& module_with(const std::string& kernel) {
  static const auto modules = read_modules();
  return *modules.at(kernel);
}

Words module_with(const std::string& kernel, uint16_t place, const Words& added) {
  Words words = module_with(kernel);
  size_t at = header_words;
  while (static_cast<uint16_t>(words.at(at)) != place)
    at += words[at] >> 16;
  words.insert(words.begin() + static_cast<ptrdiff_t>(at), added.begin(), added.end());
  return words;
}

Program build_module(const Site& site, const Words& module, const char* options) {
  Program program;
  check(urProgramCreateWithIL(site.context(), module.data(), 4 * module.size(), nullptr,
                              program.out()));
  check(urProgramBuild(site.context(), program, options));
  return program;
}

ur_program_handle_t program_with(const Site& site, const std::string& kernel) {
  const Words& module = module_with(kernel);
  Program& program = kept_program(site, reinterpret_cast<uintptr_t>(&module));
  if (program == nullptr)
    program = build_module(site, module);
  return program;
}

} // namespace conformance
