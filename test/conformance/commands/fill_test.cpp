// Fills, on a queue and in a command buffer. Every byte around a fill is checked too.
#include "support/fixture.hpp"

namespace conformance {
namespace {

class Fill : public DeviceTest {
protected:
  static Bytes pattern_of(size_t size) {
    Bytes pattern = bytes_of(noise(size, 99));
    pattern.resize(size);
    return pattern;
  }

  void expect_fills(const Memory& array, size_t offset, size_t pattern_size, size_t repeats) {
    const Bytes pattern = pattern_of(pattern_size);
    const size_t size = pattern_size * repeats;
    array.write(background);
    perform(array.buffer() != nullptr ? buffer_fill(array.buffer(), offset, pattern, size)
                                      : usm_fill(array.at(offset), pattern, size));
    Bytes expected = bytes_of(background);
    for (size_t i = 0; i < size; ++i)
      expected.at(offset + i) = pattern[i % pattern_size];
    EXPECT_EQ(array.read_bytes(), expected)
        << repeats << " patterns of " << pattern_size << " bytes at offset " << offset;
  }

  const Words background = noise(512);
};

// Rule U27
TEST_P(Fill, OfUsmTakesEveryPatternWidthUpTo128) {
  const Memory& array = usm(background);
  for (size_t pattern_size = 1; pattern_size <= 128; ++pattern_size)
    expect_fills(array, 128, pattern_size, 3);
}

// Rule R9
TEST_P(Fill, OfUsmTakesAnyAlignment) {
  const Memory& array = usm(background);
  for (const size_t pattern_size : {1, 2, 3, 4, 8, 12, 16, 128})
    for (const size_t offset : {1, 2, 4, 7})
      expect_fills(array, offset, pattern_size, 5);
}

// Rule R9
TEST_P(Fill, OfUsmTakesOnePatternOrAVeryWideOne) {
  const Memory& array = usm(background);
  expect_fills(array, 3, 1, 1);
  expect_fills(array, 0, 24, 1);
  expect_fills(array, 0, 256, 3);
  expect_fills(array, 5, 1000, 2);
}

// Rule U27
TEST_P(Fill, CoversEveryKindOfMemoryToItsLastByte) {
  for (const Storage storage : all_storages) {
    SCOPED_TRACE(storage);
    expect_fills(memory(storage, background), 0, 4, background.size());
  }
}

// Rule U27
TEST_P(Fill, OfABufferTakesEveryPowerOfTwo) {
  const Memory& array = buffer(background);
  for (size_t pattern_size = 1; pattern_size <= 256; pattern_size *= 2)
    for (const size_t repeats : {1, 5})
      expect_fills(array, pattern_size, pattern_size, repeats);
}

// Rule U29
TEST_P(Fill, OfUsmRefusesSizesThatDoNotFit) {
  const Memory& array = usm(row(1));
  EXPECT_REFUSED(usm_fill(array.at(), pattern_of(4), 0).enqueue(queue), INVALID_SIZE, "0");
  EXPECT_REFUSED(attempt(usm_fill(array.at(), pattern_of(16), 8)), INVALID_SIZE, "16", "8");
  EXPECT_REFUSED(attempt(usm_fill(array.at(), pattern_of(3), 16)), INVALID_SIZE, "3", "16");
  EXPECT_REFUSED(attempt(usm_fill(array.at(), pattern_of(4), 36)), INVALID_SIZE, "36", "32");
  EXPECT_REFUSED(attempt(usm_fill(array.at(8), pattern_of(4), 28)), INVALID_SIZE, "28");
  EXPECT_EQ(array.read(), row(1));
}

// Rule U29
TEST_P(Fill, OfABufferRefusesSizesThatDoNotFit) {
  const Memory& array = buffer(row(1));
  const auto fill = [&](size_t offset, size_t pattern_size, size_t size) {
    return attempt(buffer_fill(array.buffer(), offset, pattern_of(pattern_size), size));
  };
  EXPECT_REFUSED(fill(0, 4, 0), INVALID_SIZE, "0");
  EXPECT_REFUSED(fill(0, 16, 8), INVALID_SIZE, "16", "8");
  EXPECT_REFUSED(fill(0, 3, 12), INVALID_SIZE, "3", "power of two");
  EXPECT_REFUSED(fill(0, 8, 12), INVALID_SIZE, "8", "12");
  EXPECT_REFUSED(fill(6, 4, 8), INVALID_SIZE, "6", "4");
  EXPECT_REFUSED(fill(16, 4, 20), INVALID_SIZE, "20", "32");
  EXPECT_REFUSED(fill(SIZE_MAX - 3, 4, 8), INVALID_SIZE);
  EXPECT_EQ(array.read(), row(1));
}

// Rule U1
TEST_P(Fill, RefusesNullOperands) {
  EXPECT_REFUSED(attempt(usm_fill(nullptr, pattern_of(4), 4)), INVALID_NULL_POINTER, "pMem");
  EXPECT_REFUSED(attempt(usm_fill(usm().at(), {}, 4)), INVALID_NULL_POINTER, "pPattern");
  EXPECT_REFUSED(attempt(buffer_fill(nullptr, 0, pattern_of(4), 4)), INVALID_NULL_HANDLE,
                 "hBuffer");
  EXPECT_REFUSED(attempt(buffer_fill(buffer().buffer(), 0, {}, 4)), INVALID_NULL_POINTER,
                 "pPattern");
}

// Rule U27
TEST_P(Fill, KeepsTheOneByteInWhichAPatternDoesNotRepeat) {
  const Memory& array = usm();
  for (const size_t pattern_size : {4, 16})
    for (size_t odd = 0; odd < pattern_size; ++odd) {
      Bytes pattern(pattern_size, 7), expected(row_size, 7);
      pattern[odd] = 9;
      for (size_t at = odd; at < row_size; at += pattern_size)
        expected[at] = 9;
      perform(usm_fill(array.at(), pattern, row_size));
      EXPECT_EQ(array.read_bytes(), expected);
    }
}

ON_EACH_ROUTE(Fill);

} // namespace
} // namespace conformance
