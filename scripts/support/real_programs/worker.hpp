// How compare_runtimes.py talks to a program. For each line of input, which names a workload, the
// program runs one round and prints "round", its seconds and its result, with tabs between them.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <iostream>
#include <stdexcept>
#include <string>

struct Round {
  double seconds;
  std::string result;
};

inline double seconds_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// FNV-1a.
template <class T>
std::string digest(const T* values, size_t count) {
  uint64_t hash = 0xcbf29ce484222325;
  for (size_t i = 0; i < count * sizeof(T); ++i)
    hash = (hash ^ reinterpret_cast<const unsigned char*>(values)[i]) * 0x100000001b3;
  return std::to_string(hash);
}

inline void require(bool holds, const std::string& otherwise) {
  if (!holds)
    throw std::runtime_error(otherwise);
}

inline void serve(const std::function<Round(const std::string& workload)>& run) {
  for (std::string workload; std::getline(std::cin, workload);) {
    const Round round = run(workload);
    std::cout << "round\t" << round.seconds << '\t' << round.result << std::endl;
  }
}
