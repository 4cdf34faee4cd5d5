#include "names.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/StructuralHash.h>

#include <map>

using namespace llvm;

namespace {

bool isStandard(StringRef mangled) {
  const StringRef scope = mangled.drop_front(2).ltrim("ZNKRO");
  return scope.starts_with("S") || scope.starts_with("9__gnu_cxx");
}

// As far as the first template argument.
StringRef firstScope(StringRef mangled) {
  StringRef rest = mangled.drop_until(isDigit);
  for (size_t length = 0; !rest.consumeInteger(10, length);)
    rest = rest.substr(length);
  return mangled.drop_back(rest.size());
}

// A mangled name spells each identifier as its length and its letters. The standard library's are
// in lower case, or start with an underscore, or follow a reference to its namespace.
void readIdentifiers(StringRef mangled, mlgo::Name &name) {
  bool isInOwnName = true;
  while (!mangled.empty()) {
    const StringRef before = mangled.take_until(isDigit);
    isInOwnName &= !before.contains('E');
    mangled = mangled.drop_front(before.size());
    size_t length = 0;
    if (mangled.consumeInteger(10, length))
      break;
    // These numbers are substitutions, parameters, literals and kinds of constructor.
    if (!before.empty() &&
        (StringRef("STCD").contains(before.back()) || before.drop_back().ends_with("L")))
      continue;
    name.hasOwnType |= !mangled.empty() && !mangled.starts_with("_") &&
                       (isUpper(mangled.front()) || before.ends_with("N"));
    mangled = mangled.substr(length);
    name.isTemplate |= isInOwnName && mangled.starts_with("I");
  }
}

} // namespace

void mlgo::Names::read(const Module &module) {
  std::map<std::pair<std::string, uint64_t>, SmallVector<Name *, 2>> alike;
  ItaniumPartialDemangler demangler;
  for (const Function &function : module) {
    const std::string mangled = function.getName().str();
    if (function.isDeclaration() || !StringRef(mangled).starts_with("_Z") ||
        demangler.partialDemangle(mangled.c_str()) || !demangler.isFunction())
      continue;
    const std::unique_ptr<char, decltype(&free)> base(
        demangler.getFunctionBaseName(nullptr, nullptr), free);
    Name &name = names[mangled];
    name.isStandard = isStandard(mangled);
    name.isStructor = demangler.isCtorOrDtor();
    readIdentifiers(mangled, name);
    name.length = static_cast<int64_t>(mangled.size());
    const std::string stem = (firstScope(mangled) + " " + (base ? base.get() : "")).str();
    alike[{stem, StructuralHash(function)}].push_back(&name);
  }
  for (const auto &[_, group] : alike)
    for (Name *name : group)
      name->twins = static_cast<int64_t>(group.size()) - 1;
}

mlgo::Name mlgo::Names::of(const Function &function) {
  if (!std::exchange(isRead, true))
    read(*function.getParent());
  return names.lookup(function.getName());
}
