// What a C++ function's name says about its fate in the link: whether other modules are likely to
// have it too, and whether the linker may fold it with others.
#ifndef MLGO_LIB_ADVISORS_NAMES_H
#define MLGO_LIB_ADVISORS_NAMES_H

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/IR/Function.h>

namespace mlgo {

// All zero for a name that is not mangled by the Itanium ABI.
struct Name {
  bool isStandard = false, isTemplate = false, isStructor = false, hasOwnType = false;
  int64_t length = 0, twins = 0;
};

// Reads the whole module at the first question, while instances of a template still look alike.
class Names {
public:
  Name of(const llvm::Function &function);

private:
  void read(const llvm::Module &module);

  bool isRead = false;
  llvm::StringMap<Name> names;
};

} // namespace mlgo

#endif
