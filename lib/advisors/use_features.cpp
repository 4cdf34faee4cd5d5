#include "use_features.h"

using namespace llvm;

namespace {

bool isAddress(const MachineOperand &operand) {
  const ArrayRef<MCOperandInfo> kinds = operand.getParent()->getDesc().operands();
  return operand.getOperandNo() < kinds.size() &&
         kinds[operand.getOperandNo()].OperandType == MCOI::OPERAND_MEMORY;
}

// On x86-64 an instruction on 64 bits has a prefix anyway, and the others need it for a high
// register.
bool isNarrow(const MachineInstr &instruction, const MachineRegisterInfo &registers) {
  const TargetRegisterInfo &target = *registers.getTargetRegisterInfo();
  return none_of(instruction.explicit_operands(), [&](const MachineOperand &operand) {
    return operand.isReg() && operand.getReg().isVirtual() && !operand.getSubReg() &&
           !isAddress(operand) &&
           target.getRegSizeInBits(*registers.getRegClass(operand.getReg())).getKnownMinValue() ==
               64;
  });
}

} // namespace

mlgo::UseFeatures mlgo::describeUses(const LiveInterval &range,
                                     const MachineRegisterInfo &registers,
                                     const LiveIntervals &intervals) {
  UseFeatures out;
  SmallPtrSet<const MachineBasicBlock *, 8> blocks;
  for (const MachineOperand &operand : registers.reg_nodbg_operands(range.reg())) {
    const MachineInstr &instruction = *operand.getParent();
    out.instructions++;
    out.definitions += operand.isDef();
    out.constant_definitions += operand.isDef() && instruction.isRematerializable();
    out.memory_accesses += instruction.mayLoadOrStore();
    out.addresses += isAddress(operand);
    out.narrow_uses += isNarrow(instruction, registers);
    out.tied_uses += operand.isUse() && operand.isTied();
    out.blocks += blocks.insert(instruction.getParent()).second;
    if (instruction.isCopy()) {
      const bool isFixed = instruction.getOperand(operand.isDef()).getReg().isPhysical();
      out.copies++;
      out.fixed_copies += isFixed;
      out.fixed_sources += isFixed && operand.isDef();
    }
  }
  const ArrayRef<SlotIndex> calls = intervals.getRegMaskSlots();
  for (const LiveRange::Segment &segment : range)
    out.calls_crossed += lower_bound(calls, segment.end) - upper_bound(calls, segment.start);
  out.length = range.getSize() / SlotIndex::InstrDist;
  return out;
}
