#include "unicode.h"

#include <cstring>
#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/ConvertUTF.h>

bool is_utf8(const char *text) {
  const auto *start = reinterpret_cast<const llvm::UTF8 *>(text);
  return llvm::isLegalUTF8String(&start, start + std::strlen(text));
}

char *utf16_to_utf8(const char *text, size_t size, char *result) {
  std::string converted;
  if (!llvm::convertUTF16ToUTF8String(llvm::ArrayRef(text, size), converted))
    return nullptr;
  return result + converted.copy(result, converted.size());
}
