// The test kernels, in the dialect that opencl.cl and cuda.cu define. CUDA reads this text twice,
// so whatever is not a KERNEL stands under #ifndef SECOND_PASS.

#ifndef SECOND_PASS
ENTRY no_arguments() {}

// As SYCL passes what a kernel captures.
typedef struct {
  u32 amount;
  u64 address;
} Captures;
#endif

// Affine maps do not commute, so a chain of them shows the order in which it ran.
KERNEL(affine, GLOBAL u32* out, GLOBAL const u32* in, u32 scale, u32 shift) {
  out[GLOBAL_ID(0)] = in[GLOBAL_ID(0)] * scale + shift;
}

KERNEL(scramble, GLOBAL u32* out, GLOBAL const u32* in, u32 scale, u32 mask) {
  out[GLOBAL_ID(0)] = (in[GLOBAL_ID(0)] * scale) ^ mask;
}

KERNEL(invert, GLOBAL u32* out, GLOBAL const u32* in) {
  out[GLOBAL_ID(0)] = ~in[GLOBAL_ID(0)];
}

KERNEL(combine, GLOBAL u32* out, GLOBAL const u32* left, GLOBAL const u32* right) {
  out[GLOBAL_ID(0)] = left[GLOBAL_ID(0)] * 1000 + right[GLOBAL_ID(0)];
}

// As affine, with a delay between the read and the write. A xorshift sequence never reaches zero,
// but no compiler knows that.
KERNEL(slow_affine, GLOBAL u32* out, GLOBAL const u32* in, u32 scale, u32 shift, u32 rounds) {
  const u32 value = in[GLOBAL_ID(0)];
  u32 noise = value | 1;
  for (u32 i = 0; i < rounds; ++i) {
    noise ^= noise << 13;
    noise ^= noise >> 17;
    noise ^= noise << 5;
  }
  out[GLOBAL_ID(0)] = noise == 0 ? 0 : value * scale + shift;
}

// Words 0 to 8 get the global size, local size and offset. Each item then adds its id to its own word.
KERNEL(probe, GLOBAL u32* out) {
  const u32 x = GLOBAL_ID(0) - GLOBAL_OFFSET(0);
  const u32 y = GLOBAL_ID(1) - GLOBAL_OFFSET(1);
  const u32 z = GLOBAL_ID(2) - GLOBAL_OFFSET(2);
  const u32 item = x + GLOBAL_SIZE(0) * (y + GLOBAL_SIZE(1) * z);
  if (item == 0) {
    out[0] = GLOBAL_SIZE(0);
    out[1] = GLOBAL_SIZE(1);
    out[2] = GLOBAL_SIZE(2);
    out[3] = LOCAL_SIZE(0);
    out[4] = LOCAL_SIZE(1);
    out[5] = LOCAL_SIZE(2);
    out[6] = GLOBAL_OFFSET(0);
    out[7] = GLOBAL_OFFSET(1);
    out[8] = GLOBAL_OFFSET(2);
  }
  out[9 + item] += 1 + GLOBAL_ID(0) + 1000 * GLOBAL_ID(1) + 1000000 * GLOBAL_ID(2);
}

// One group fills three local arrays and counts the elements of each that are still intact, which
// is all of them unless two overlap. Word 3 gets the misalignment of the 8-byte array.
KERNEL(locals, GLOBAL u32* out, LOCAL_ARGUMENT(u8, bytes), u32 num_bytes,
       LOCAL_ARGUMENT(u64, longs), u32 num_longs, LOCAL_ARGUMENT(u32, words), u32 num_words) {
  for (u32 i = LOCAL_ID(0); i < num_bytes; i += LOCAL_SIZE(0))
    LOCAL(u8, bytes)[i] = 0xA1;
  for (u32 i = LOCAL_ID(0); i < num_longs; i += LOCAL_SIZE(0))
    LOCAL(u64, longs)[i] = 0xB2B2B2B2B2B2B2B2;
  for (u32 i = LOCAL_ID(0); i < num_words; i += LOCAL_SIZE(0))
    LOCAL(u32, words)[i] = 0xC3C3C3C3;
  BARRIER();
  if (LOCAL_ID(0) == 0) {
    u32 intact_bytes = 0, intact_longs = 0, intact_words = 0;
    for (u32 i = 0; i < num_bytes; ++i)
      intact_bytes += LOCAL(u8, bytes)[i] == 0xA1;
    for (u32 i = 0; i < num_longs; ++i)
      intact_longs += LOCAL(u64, longs)[i] == 0xB2B2B2B2B2B2B2B2;
    for (u32 i = 0; i < num_words; ++i)
      intact_words += LOCAL(u32, words)[i] == 0xC3C3C3C3;
    out[0] = intact_bytes;
    out[1] = intact_longs;
    out[2] = intact_words;
    out[3] = (u32)((size_t)LOCAL(u64, longs) & 7);
  }
}

KERNEL(values, GLOBAL u32* out, u8 tiny, u64 wide, u16 narrow, Record record, float real) {
  out[0] = tiny;
  out[1] = (u32)wide;
  out[2] = (u32)(wide >> 32);
  out[3] = narrow;
  out[4] = record.words[0];
  out[5] = record.words[4];
  out[6] = (u32)(real * 4);
}

KERNEL(read_or_default, GLOBAL u32* out, GLOBAL const u32* in, u32 fallback) {
  out[0] = in ? in[0] : fallback;
}

KERNEL(read_indirectly, GLOBAL u32* out, GLOBAL const u64* addresses) {
  out[0] = *(GLOBAL const u32*)addresses[0];
}

KERNEL(add_through, Captures captures) {
  *(GLOBAL u32*)captures.address += captures.amount;
}

KERNEL(count_words, GLOBAL u32* begin, GLOBAL const u32* end) {
  begin[0] = (u32)(end - begin);
}

// A gate, on a backend whose own API the suite does not know.
#ifndef __CUDACC__
KERNEL(spin_while_zero, GLOBAL volatile u32* flag) {
  while (flag[0] == 0) {
  }
}

// Each of two groups raises its flag, and waits a while for the other's. Words 2 and 3 count the
// meetings, and word 4 is the number of this one.
KERNEL(meet, GLOBAL volatile u32* words, u32 patience) {
  const u32 own = GLOBAL_ID(0), turn = words[4];
  words[own] = turn;
  while (words[1 - own] != turn && patience != 0)
    --patience;
  words[2 + own] += patience != 0;
}
#endif

#ifdef TO_SPIRV
// The translator makes this call a specialization constant with that number and default.
u32 __attribute__((overloadable)) __spirv_SpecConstant(int number, u32 value);

KERNEL(read_constant, GLOBAL u32* out) {
  out[0] = __spirv_SpecConstant(7, 5U);
}
#endif

// On CUDA the required size comes from the program's metadata.
GROUP_OF(4) KERNEL(group_of_four, GLOBAL u32* out) {
  out[GLOBAL_ID(0)] = LOCAL_SIZE(0);
}
