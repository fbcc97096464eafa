#include "worker.hpp"

#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <system_error>
#include <utility>

namespace reprise::bench {

Worker::Worker(const char* program, std::string folder, std::string setting)
    : program_(program), folder_(std::move(folder)), setting_(std::move(setting)) {}

Worker::~Worker() {
  if (process_ > 0)
    stop();
}

void Worker::start() {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
    throw std::system_error(errno, std::generic_category(), "socketpair");
  const pid_t child = fork();
  if (child < 0)
    throw std::system_error(errno, std::generic_category(), "fork");
  if (child == 0) {
    // The parent has one thread, so the child may allocate. With the stock folder second in the
    // path, every runtime gets the same ICD loader and C++ library.
    setenv("LD_LIBRARY_PATH", (folder_ + ":" STOCK_LIBRARY_DIR).c_str(), 1);
    setenv("UR_ADAPTERS_FORCE_LOAD", (folder_ + "/libur_adapter_opencl.so.0").c_str(), 1);
    // libsycl would otherwise open the loader that lies beside it.
    setenv("LD_PRELOAD", "libur_loader.so.0", 1);
    if (!setting_.empty())
      putenv(setting_.data());
    dup2(ends[1], STDIN_FILENO);
    execl(program_, program_, folder_.c_str(), nullptr);
    perror(program_);
    _exit(127);
  }
  close(ends[1]);
  socket_ = ends[0];
  process_ = child;
  device_ = receive().text.data();
}

int Worker::stop() {
  close(socket_);
  int status = 0;
  waitpid(std::exchange(process_, 0), &status, 0);
  return status;
}

Reply Worker::receive() {
  Reply reply;
  const bool answered = recv(socket_, &reply, sizeof reply, 0) == sizeof reply;
  if (answered && !reply.failed)
    return reply;
  const int status = stop();
  if (answered)
    throw std::runtime_error(reply.text.data());
  if (WIFSIGNALED(status))
    throw std::runtime_error(fmt::format("the worker died: {}", strsignal(WTERMSIG(status))));
  throw std::runtime_error(fmt::format("the worker exited with status {}", WEXITSTATUS(status)));
}

double Worker::measure(std::string_view name, unsigned iterations) {
  if (process_ == 0)
    start();
  const Request request{to_text(name), iterations};
  // If this fails, the worker is gone, and receive() says why.
  send(socket_, &request, sizeof request, MSG_NOSIGNAL);
  return receive().seconds;
}

} // namespace reprise::bench
