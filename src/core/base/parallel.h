// Runs independent tasks on threads that live for one call, so that a forked
// process inherits no pool.
#ifndef VOTEWORTH_BASE_PARALLEL_H_
#define VOTEWORTH_BASE_PARALLEL_H_

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <exception>
#include <functional>
#include <future>
#include <thread>
#include <utility>
#include <vector>

namespace voteworth {

class Executor {
 public:
  // Called on the creating thread only, a few times a second, with the share
  // of the running tasks that is done: 0 if none are running. It stops the work
  // by throwing.
  using Poll = std::function<void(double)>;

  explicit Executor(int n_threads = 1, Poll poll = nullptr)
      : n_threads_(std::max(n_threads, 1)), poll_(std::move(poll)) {}

  // Calls task(i) for each i below n_tasks. Tasks must write to separate
  // places. A call from inside a task runs on that task's thread.
  template <typename Task>
  void run(std::size_t n_tasks, const Task& task) {
    run_workers(n_tasks, [&] { return std::cref(task); });
  }

  // As run(), for tasks with scratch space: each thread calls make_worker()
  // once, and the result for each of its tasks.
  template <typename MakeWorker>
  void run_workers(std::size_t n_tasks, const MakeWorker& make_worker) {
    if (running_) {
      auto worker = make_worker();
      for (std::size_t i = 0; i < n_tasks; ++i) {
        checkpoint();
        worker(i);
      }
      return;
    }
    std::atomic<std::size_t> next{0};
    distribute(n_tasks, [&] {
      auto worker = make_worker();
      for (std::size_t i = next++; i < n_tasks; i = next++) {
        checkpoint();
        worker(i);
        ++n_done_;
      }
    });
  }

  // Long tasks call this now and then, so that they can be interrupted.
  void checkpoint() {
    if (stopping_) throw Stopped();
    if (!poll_ || std::this_thread::get_id() != owner_) return;
    const auto now = Clock::now();
    if (now - last_poll_ < kPollInterval) return;
    last_poll_ = now;
    poll_(share_done());
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds kPollInterval{200};

  // Unwinds the other threads once one has failed.
  struct Stopped : std::exception {};

  double share_done() const {
    if (!running_ || n_tasks_ == 0) return 0;
    return static_cast<double>(n_done_) / static_cast<double>(n_tasks_);
  }

  void distribute(std::size_t n_tasks, const std::function<void()>& work) {
    std::exception_ptr failure;
    const auto guarded = [&](const std::function<void()>& step) {
      try {
        step();
      } catch (...) {
        if (!stopping_.exchange(true)) failure = std::current_exception();
      }
    };
    n_tasks_ = n_tasks;
    n_done_ = 0;
    running_ = true;
    std::vector<std::future<void>> helpers;
    guarded([&] {
      while (helpers.size() + 1 < std::min(n_threads_, n_tasks)) {
        helpers.push_back(std::async(std::launch::async, guarded, work));
      }
      work();
    });
    for (const auto& helper : helpers) {
      while (helper.wait_for(kPollInterval) != std::future_status::ready) {
        guarded([&] { checkpoint(); });
      }
    }
    running_ = false;
    stopping_ = false;
    if (failure) std::rethrow_exception(failure);
  }

  std::size_t n_threads_;
  Poll poll_;
  std::thread::id owner_ = std::this_thread::get_id();
  Clock::time_point last_poll_ = Clock::now();
  std::size_t n_tasks_ = 0;
  std::atomic<std::size_t> n_done_{0};
  std::atomic<bool> running_{false};
  std::atomic<bool> stopping_{false};
};

// Consecutive positions, from `first` up to but not including `last`.
struct Range {
  int first;
  int last;
  int size() const { return last - first; }
};

// `total` positions cut into ranges of `width`.
struct Chunks {
  int total;
  int width;
  std::size_t size() const {
    return (static_cast<std::size_t>(total) + width - 1) / width;
  }
  Range operator[](std::size_t index) const {
    const int first = static_cast<int>(index) * width;
    return {first, first + std::min(width, total - first)};
  }
};

}  // namespace voteworth

#endif  // VOTEWORTH_BASE_PARALLEL_H_
