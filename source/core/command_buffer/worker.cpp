#include "core/command_buffer/worker.hpp"

#include "core/exit.hpp"

#include <pthread.h>

#include <condition_variable>
#include <deque>

namespace reprise {
namespace {

thread_local bool is_worker = false;

} // namespace

struct Worker::Shared {
  struct Job {
    Ref<Event> turn;
    std::function<void()> work;
    std::shared_ptr<Outcome> outcome;
    std::shared_ptr<void> hold;
  };

  std::mutex mutex;
  std::condition_variable changed;
  std::deque<Job> jobs;
  /// Jobs whose work is not done.
  size_t unfinished = 0;
  bool closed = false;
};

Worker::~Worker() {
  if (!thread_.joinable())
    return;
  std::unique_lock lock(shared_->mutex);
  shared_->closed = true;
  const bool busy = shared_->unfinished != 0;
  lock.unlock();
  shared_->changed.notify_one();
  // Joining keeps the thread from releasing driver objects while the process exits.
  if (busy)
    thread_.detach();
  else
    thread_.join();
}

void Worker::submit(Queue& queue, const Sync& sync, std::function<void()> work,
                    std::shared_ptr<Outcome> outcome) {
  if (!thread_.joinable()) {
    shared_ = std::make_shared<Shared>();
    thread_ = std::thread(run, shared_);
    pthread_setname_np(thread_.native_handle(), "reprise-worker");
  }
  Ref<Event> turn = queue.new_event(UR_COMMAND_EVENTS_WAIT);
  queue.submit(Marker{}, {sync.waits, turn.get()});
  std::shared_ptr<void> hold = queue.hold(sync.signal);
  queue.flush();
  if (sync.signal && queue.profiling())
    sync.signal->begin_at(turn);
  const std::lock_guard lock(shared_->mutex);
  shared_->jobs.push_back({std::move(turn), std::move(work), std::move(outcome), std::move(hold)});
  ++shared_->unfinished;
  shared_->changed.notify_one();
}

bool Worker::is_calling_thread() {
  return is_worker;
}

void Worker::run(const std::shared_ptr<Shared>& shared) {
  is_worker = true;
  for (;;) {
    std::unique_lock lock(shared->mutex);
    shared->changed.wait(lock, [&] { return shared->closed || !shared->jobs.empty(); });
    if (shared->jobs.empty())
      return;
    const BackgroundWork background;
    // Its members go in reverse order, so the queue is let go first.
    const Shared::Job job = std::move(shared->jobs.front());
    shared->jobs.pop_front();
    lock.unlock();
    job.outcome->guard([&] {
      BackgroundWork::check_in();
      job.turn->wait();
      BackgroundWork::check_in();
      job.work();
    });
    lock.lock();
    --shared->unfinished;
    lock.unlock();
  }
}

} // namespace reprise
