#include "base/reentrant_lock.hpp"

#include <gtest/gtest.h>

#include <future>
#include <mutex>

namespace reprise {
namespace {

TEST(ReentrantMutex, KeepsOthersOutUntilItsOutermostUnlock) {
  ReentrantLock::Mutex mutex;
  const auto admits_another = [&] {
    const auto attempt = [&] { return std::unique_lock(mutex, std::try_to_lock).owns_lock(); };
    return std::async(std::launch::async, attempt).get();
  };
  mutex.lock();
  mutex.lock();
  ASSERT_TRUE(mutex.try_lock());
  EXPECT_TRUE(ReentrantLock(mutex).is_nested());
  for (int held = 3; held > 0; --held) {
    EXPECT_FALSE(admits_another());
    mutex.unlock();
  }
  EXPECT_TRUE(admits_another());
}

} // namespace
} // namespace reprise
