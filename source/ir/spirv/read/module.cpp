#include "ir/spirv/read/module.hpp"

namespace reprise::spirv {

using namespace spv;

Module::Module(std::span<const std::byte> bytes) {
  if (bytes.size() > Language::max_module_size)
    refuse("is in a module of {} bytes; the compiler reads at most {}", bytes.size(),
           Language::max_module_size);
  needs.version = word_at(bytes, version_word);
  std::vector<Instruction>* function = nullptr;
  for_each_instruction(bytes, [&](const Instruction& operands) {
    const Op code = operands.opcode();
    if (code == OpFunction)
      function = &functions[operands[1]];
    if (code == OpFunctionEnd)
      function = nullptr;
    else if (function)
      function->push_back(operands);
    else if (code == OpCapability)
      needs.capabilities.insert(operands[0]);
    else if (code == OpSource)
      needs.source = {operands[0], operands[1]};
    else if (code == OpExtension)
      needs.extensions.emplace(operands.text(0));
    else if (code == OpExtInstImport && operands.text(1) == "OpenCL.std")
      library = operands[0];
    else if (code == OpExtInstImport && operands.text(1).find("ebug") != std::string_view::npos)
      note_sets.insert(operands[0]);
    else if (code == OpMemoryModel && operands[0] != AddressingModelPhysical64)
      refuse("does not have 64-bit addresses");
    else if (code == OpEntryPoint)
      kernels.emplace(operands.text(2), operands[1]);
    else if (code == OpExecutionMode || code == OpExecutionModeId)
      modes[operands[0]].push_back(operands);
    else if (code == OpDecorate && operands[1] == DecorationLinkageAttributes)
      if (operands[operands.size() - 1] == LinkageTypeImport)
        imports.emplace(operands[0], operands.text(2));
      else
        exports.emplace(operands.text(2), operands[0]);
    else if (code == OpDecorate || code == OpDecorateId)
      decorations[operands[0]].push_back(operands);
    else if (code == OpGroupDecorate)
      for (size_t place = 1; place < operands.size(); ++place)
        decorations[operands[place]].push_back(operands);
    else if (code >= OpTypeVoid && code < OpTypeForwardPointer)
      globals.emplace(operands[0], operands);
    else if ((code >= OpConstantTrue && code <= OpSpecConstantOp) || code == OpVariable ||
             code == OpUndef)
      globals.emplace(operands[1], operands);
  });
}

} // namespace reprise::spirv
