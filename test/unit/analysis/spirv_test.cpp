// SPIR-V that compilers of OpenCL C do not write, or not on request.
#include "kernels.hpp"

#include "ir/spirv/language.hpp"

#include <gmock/gmock.h>
#include <spirv/unified1/OpenCL.std.h>

namespace reprise {
namespace {

using namespace spv;
using testing::HasSubstr;

struct Word {
  template <class Number>
  Word(Number number) : bits(number) {} // NOLINT(google-explicit-constructor)
  uint32_t bits;
};
/// Each is an opcode and its operands.
using Code = std::vector<std::vector<Word>>;

// clang-format off
enum Name : uint8_t {
  none = 1, byte, integer, wide, real, pair, triple, global, input, input_integer, own, row, own_row,
  local, zero, one, three, four, eight, large, null, ids, slot, library, other_library, kernel, helper,
  out, entry, helper_entry, id, at, a, b, c, d, e, f, next, last
};
// clang-format on

/// The kernel has the parameter `out`, and has loaded its `id`.
struct Module {
  Code code, head, helper_code;
  AddressingModel addressing = AddressingModelPhysical64;
  bool loads_id = true;

  [[nodiscard]] SharedImage image() const {
    std::vector<uint32_t> words{MagicNumber, 0x10000, 0, 100, 0};
    const auto add = [&](const Code& part) {
      for (const std::vector<Word>& instruction : part) {
        const size_t first = words.size();
        for (const Word word : instruction)
          words.push_back(word.bits);
        words[first] |= instruction.size() << 16;
      }
    };
    // The name is "OpenCL.std".
    add({{OpExtInstImport, library, 0x6E65704F, 0x732E4C43, 0x6474},
         {OpMemoryModel, addressing, MemoryModelOpenCL},
         {OpEntryPoint, ExecutionModelKernel, kernel, 'k'},
         {OpDecorate, ids, DecorationBuiltIn, BuiltInGlobalInvocationId}});
    add(head);
    add({{OpTypeVoid, none},
         {OpTypeInt, byte, 8, 0},
         {OpTypeInt, integer, 32, 0},
         {OpTypeInt, wide, 64, 0},
         {OpTypeFloat, real, 32},
         {OpTypeVector, pair, integer, 2},
         {OpTypeVector, triple, wide, 3},
         {OpTypePointer, global, StorageClassCrossWorkgroup, integer},
         {OpTypePointer, input, StorageClassInput, wide},
         {OpTypePointer, input_integer, StorageClassInput, integer},
         {OpTypePointer, own, StorageClassFunction, wide},
         {OpTypePointer, local, StorageClassWorkgroup, wide},
         {OpConstant, wide, zero, 0, 0},
         {OpConstant, wide, one, 1, 0},
         {OpConstant, wide, three, 3, 0},
         {OpConstant, wide, four, 4, 0},
         {OpConstant, wide, eight, 8, 0},
         {OpConstant, wide, large, 300, 0},
         {OpTypeArray, row, wide, four},
         {OpTypePointer, own_row, StorageClassFunction, row},
         {OpConstantNull, global, null},
         {OpVariable, input, ids, StorageClassInput},
         {OpVariable, local, slot, StorageClassWorkgroup},
         {OpFunction, none, kernel, 0, 0},
         {OpFunctionParameter, global, out},
         {OpLabel, entry}});
    if (loads_id)
      add({{OpLoad, wide, id, ids}});
    add(code);
    add({{OpReturn}, {OpFunctionEnd}, {OpFunction, none, helper, 0, 0}});
    add(helper_code);
    add({{OpReturn}, {OpFunctionEnd}});
    return make_image(ProgramImage::Form::spirv, std::as_bytes(std::span(words)));
  }

  [[nodiscard]] ir::Analysis analyze(bool is_open = false) const {
    return ir::analyze(
        std::make_shared<ir::Body>(spirv::language().open(*image())->read("k", false)),
        {.shape = {1, {256, 1, 1}, {64, 1, 1}},
         .is_open = is_open,
         .words = {0, 0},
         .starts = {0, 2},
         .roots = WordSet(1)});
  }
};

/// The code, and then a store to `out[index]`.
Code then_store(Code code, Name index = a) {
  code.insert(code.end(), {{OpPtrAccessChain, global, at, out, index},
                           {OpLoad, integer, last, out},
                           {OpStore, at, last}});
  return code;
}

bool may_write(const Code& code, int element, const Code& head = {}, const Code& helper = {}) {
  return written(Module{then_store(code), head, helper}.analyze()).holds(Wide{4} * element);
}

ir::Id first_with(const ir::Analysis& analysis, Op code) {
  const auto& all = analysis.body->operations;
  return std::ranges::find(all, code, &ir::Operation::code) - all.begin();
}

TEST(SpirvReader, RefusesWhatAJoinedKernelCouldNotRepeat) {
  const std::pair<Module, const char*> cases[] = {
      {{}, "none"},
      {{.addressing = AddressingModelPhysical32}, "64-bit addresses"},
      {{{{OpStore, out, ids}}}, "takes the address of a built-in"},
      {{{{OpConvertPtrToU, wide, a, ids}}}, "takes the address of a built-in"},
      {{{{OpPtrAccessChain, input, a, ids, id}}}, "a dimension that it computes"},
      {{{{OpPtrAccessChain, input, a, ids, three}, {OpLoad, wide, b, a}}}, "in parts"},
      {{{{OpBitcast, input_integer, a, ids},
         {OpPtrAccessChain, input_integer, b, a, one},
         {OpLoad, integer, c, b}}},
       "in parts"},
      {{{{OpFunctionCall, none, a, helper}}}, "a function that is not in its module"},
      {{{{OpFunctionCall, none, a, kernel, out}}}, "calls more than 16 deep"},
      {{{{OpExtInst, wide, a, other_library, OpenCLLIB::SAbs, id}}}, "calls a library"},
      {{{{OpLoad, integer, a, out}, {OpCopyMemorySized, out, out, a}}}, "size is not known"}};
  for (const auto& [module, reason] : cases)
    EXPECT_THAT(refusal_of([&module = module] { std::ignore = module.analyze(); }),
                HasSubstr(reason));
}

TEST(SpirvReader, DropsWhatAnAccessSaysOfAliases) {
  const uint32_t mask = MemoryAccessAlignedMask | MemoryAccessAliasScopeINTELMaskMask;
  const ir::Analysis analysis = Module{{{OpLoad, integer, a, out, mask, 4, b}}}.analyze();
  EXPECT_EQ((*analysis.body)[first_with(analysis, OpLoad)].operands.size(), 3);
}

TEST(SpirvReader, PassesACalledFunctionWhatItsCallerDoes) {
  EXPECT_TRUE(
      may_write({{OpVariable, own, b, StorageClassFunction, three},
                 {OpFunctionCall, none, c, helper, b},
                 {OpLoad, wide, a, b}},
                3, {{OpDecorate, d, DecorationFuncParamAttr, FunctionParameterAttributeByVal}},
                {{OpFunctionParameter, own, d}, {OpLabel, helper_entry}, {OpStore, d, one}}));
  const Module wrapper{.code = {{OpFunctionCall, none, a, helper, null}},
                       .helper_code = {{OpFunctionParameter, global, b},
                                       {OpLabel, helper_entry},
                                       {OpLoad, integer, c, b}},
                       .loads_id = false};
  EXPECT_TRUE(wrapper.analyze().effects.goes_anywhere());
}

TEST(SpirvReader, NeedsWhatALinkedLibraryDoes) {
  const SharedImage caller = Module{
      {{OpFunctionCall, none, a, helper}},
      {{OpDecorate, helper, DecorationLinkageAttributes, 'f',
        LinkageTypeImport}}}.image();
  const SharedImage callee = Module{
      {},
      {{OpCapability, CapabilityFloat16},
       {OpDecorate, helper, DecorationLinkageAttributes, 'f', LinkageTypeExport}},
      {{OpLabel, helper_entry}}}.image();
  const auto other = spirv::language().open(*callee);
  const std::array<const ir::Reader*, 1> libraries{other.get()};
  const ir::Body body = spirv::language().open(*caller)->read_linked("k", libraries);
  EXPECT_TRUE(body.needs.capabilities.contains(CapabilityFloat16));
}

TEST(SpirvReader, FollowsDefaultsSaturationAndRangesThatChange) {
  EXPECT_TRUE(may_write({{OpSwitch, id, next, 0, 0, b},
                         {OpLabel, b},
                         {OpReturn},
                         {OpLabel, next},
                         {OpCopyObject, wide, a, id}},
                        9));
  EXPECT_TRUE(may_write({{OpSConvert, byte, b, large}, {OpSConvert, wide, a, b}}, 127,
                        {{OpDecorate, b, DecorationSaturatedConversion}}));
  EXPECT_TRUE(written(Module{then_store({}, id)}.analyze(true)).holds(4000));
}

TEST(SpirvReader, LosesAVariableThatIsCastToAnotherKindOfMemory) {
  const Module module{{{OpGenericCastToPtrExplicit, global, a, slot, StorageClassCrossWorkgroup},
                       {OpLoad, integer, b, a}}};
  EXPECT_TRUE(module.analyze().effects.goes_anywhere());
}

TEST(SpirvReader, RemembersNothingOfMemoryThatTheGroupShares) {
  EXPECT_TRUE(may_write({{OpStore, slot, one}, {OpLoad, wide, a, slot}}, 9));
}

TEST(SpirvReader, RemembersOnlyACopyWhosePlacesAndSizeAreKnown) {
  // Row b starts with 3, row c with 1, and e is an element of either.
  const auto may_still_be_one = [](Name either, const Code& copy) {
    Code code{{OpVariable, own_row, b, StorageClassFunction},
              {OpVariable, own_row, c, StorageClassFunction},
              {OpStore, b, three},
              {OpStore, c, one},
              {OpBitwiseAnd, wide, d, id, one},
              {OpAccessChain, own, e, either, d},
              {OpIMul, wide, f, d, eight}};
    code.insert(code.end(), copy.begin(), copy.end());
    code.push_back({OpLoad, wide, a, c});
    return may_write(code, 1);
  };
  EXPECT_FALSE(may_still_be_one(b, {{OpCopyMemorySized, c, b, eight}}));
  EXPECT_TRUE(may_still_be_one(b, {{OpCopyMemorySized, c, e, eight}}));
  EXPECT_TRUE(may_still_be_one(c, {{OpCopyMemorySized, e, b, eight}}));
  EXPECT_TRUE(may_still_be_one(b, {{OpCopyMemorySized, c, b, f}}));
}

TEST(SpirvReader, SeesWhatTheLibraryLoads) {
  const ir::Analysis analysis = Module{
      {{OpVariable, own, b, StorageClassFunction, id},
       {OpExtInst, pair, c, library, OpenCLLIB::Vloadn, zero, b,
        2}}}.analyze();
  EXPECT_TRUE(analysis.facts.at(first_with(analysis, OpExtInst)).varies);
}

TEST(SpirvReader, TakesNoIntegerThatIsNotAlignedForAnIndex) {
  for (const uint32_t alignment : {1, 4}) {
    const Module module{{{OpLoad, integer, a, out, MemoryAccessAlignedMask, alignment}}};
    EXPECT_EQ(module.analyze().effects.accesses.at(0).is_integer, alignment == 4);
  }
}

TEST(SpirvReader, CutsALongSumIntoTreesThatTheSearchCanHold) {
  Module module{{{OpLoad, real, last, out}}};
  for (uint32_t sum = last + 1; sum <= last + 40; ++sum) {
    module.code.push_back({OpFAdd, real, sum, sum - 1, last});
    module.head.push_back({OpDecorate, sum, DecorationFPFastMathMode, FPFastMathModeFastMask});
  }
  const ir::Analysis analysis = module.analyze();
  EXPECT_EQ(analysis.trees.size(), 2);
  for (const ir::Tree& tree : analysis.trees)
    EXPECT_LE(tree.leaves.size(), ir::Tree::max_leaves);
}

TEST(SpirvReader, KnowsWhereAProductMayBeContracted) {
  const auto after_product = [](const std::vector<Word>& sum, bool is_forbidden) {
    Code head{{OpDecorate, b, DecorationFPFastMathMode, FPFastMathModeAllowContractFastINTELMask},
              {OpDecorate, c, DecorationFPFastMathMode, FPFastMathModeAllowContractFastINTELMask}};
    if (is_forbidden)
      head.push_back({OpExecutionMode, kernel, ExecutionModeContractionOff});
    return Module{{{OpLoad, real, a, out}, {OpFMul, real, b, a, a}, sum}, head}.analyze();
  };
  for (const bool is_forbidden : {false, true}) {
    const ir::Analysis analysis = after_product({OpFAdd, real, c, a, b}, is_forbidden);
    EXPECT_EQ(analysis.facts.at(first_with(analysis, OpFAdd)).contracts == 0, is_forbidden);
  }
  EXPECT_EQ(after_product({OpGroupFAdd, real, c, three, GroupOperationReduce, b}, false)
                .effects.arithmetic,
            Arithmetic::loose);
}

} // namespace
} // namespace reprise
