#include "abi/shared_library.hpp"

#include "abi/dpcpp_release.hpp"
#include "base/error.hpp"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <array>
#include <climits>
#include <filesystem>
#include <optional>
#include <span>

namespace reprise {
namespace {

namespace fs = std::filesystem;

bool is_loaded(const std::string& name) {
  void* const handle = dlopen(name.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  return handle && dlclose(handle) == 0;
}

/// The file that a bare name stands for in a SYCL program, unless the system's own search decides.
std::optional<std::string> find_for_sycl(const std::string& name) {
  if (name.find('/') != name.npos)
    return std::nullopt;
  for (const std::string& folder : sycl_library_path()) {
    const fs::path file = fs::path(folder) / name;
    if (std::error_code error; fs::is_regular_file(file, error))
      return is_loaded(name) ? std::nullopt : std::optional(file.lexically_normal());
  }
  return std::nullopt;
}

/// `wanted` holds the names that led here, so that the search ends if two libraries need each
/// other.
void* open(const std::string& name, std::vector<std::string>& wanted) {
  const std::string file = find_for_sycl(name).value_or(name);
  wanted.push_back(name);
  for (;;) {
    // RTLD_NOW turns a missing symbol into an error here, instead of an abort at its first call.
    if (void* const handle = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL))
      return handle;
    // The ICD loader in Intel's wheels has no path to the libraries beside it, and counts on stock
    // Unified Runtime to have loaded them. The system's message starts with the missing name.
    const std::string message = dlerror();
    const std::string missing = message.substr(0, message.find(':'));
    if (std::ranges::count(wanted, missing) != 0)
      fail(UR_RESULT_ERROR_UNINITIALIZED, "{}", message);
    open(missing, wanted);
  }
}

} // namespace

SharedLibrary::SharedLibrary(const std::string& name) {
  std::vector<std::string> wanted;
  handle_ = open(name, wanted);
}

void* SharedLibrary::find(const char* symbol) const {
  return dlsym(handle_, symbol);
}

std::string SharedLibrary::path() const {
  // The origin was made absolute when the library was loaded, so it survives a change of folder.
  const link_map* entry = nullptr;
  std::array<char, PATH_MAX> origin = {};
  if (dlinfo(handle_, RTLD_DI_LINKMAP, static_cast<void*>(&entry)) != 0 ||
      dlinfo(handle_, RTLD_DI_ORIGIN, origin.data()) != 0)
    fail(UR_RESULT_ERROR_UNINITIALIZED, "{}", dlerror());
  const std::string name = entry->l_name;
  return std::string(origin.data()) + '/' + name.substr(name.rfind('/') + 1);
}

CodeSegment segment_at(const void* address) {
  CodeSegment found = {reinterpret_cast<uintptr_t>(address)};
  dl_iterate_phdr(
      [](dl_phdr_info* library, size_t, void* data) {
        CodeSegment& found = *static_cast<CodeSegment*>(data);
        for (const auto& header : std::span(library->dlpi_phdr, library->dlpi_phnum)) {
          const uintptr_t start = library->dlpi_addr + header.p_vaddr;
          if (header.p_type == PT_LOAD && found.start - start < header.p_memsz) {
            found = {start, header.p_memsz, library->dlpi_name};
            return 1;
          }
        }
        return 0;
      },
      &found);
  return found;
}

std::vector<std::string> library_path_of(const std::string& loaded_file) {
  void* const library = dlopen(loaded_file.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  Dl_serinfo size = {};
  if (!library || dlinfo(library, RTLD_DI_SERINFOSIZE, &size) != 0)
    fail(UR_RESULT_ERROR_UNINITIALIZED, "the system does not give the library path of {}",
         loaded_file);
  std::vector<Dl_serinfo> storage(size.dls_size / sizeof size + 1, size);
  dlinfo(library, RTLD_DI_SERINFO, storage.data());
  dlclose(library);
  const Dl_serpath* const entries = storage[0].dls_serpath;
  std::vector<std::string> folders;
  folders.reserve(size.dls_cnt);
  for (unsigned i = 0; i < size.dls_cnt; ++i)
    folders.emplace_back(entries[i].dls_name);
  return folders;
}

std::vector<std::string> sycl_library_path() {
  const std::optional<std::string> sycl = loaded_sycl_library();
  if (!sycl)
    return {};
  std::vector<std::string> folders = library_path_of(*sycl);
  // An empty entry of LD_LIBRARY_PATH is the working directory, and is left there by accident.
  std::erase_if(folders, [](const std::string& folder) { return !folder.starts_with('/'); });
  const auto own = std::ranges::find_if(folders, [&](const std::string& folder) {
    std::error_code error;
    return fs::equivalent(folder, fs::path(*sycl).parent_path(), error);
  });
  folders.erase(own == folders.end() ? folders.begin() : own + 1, folders.end());
  return folders;
}

} // namespace reprise
