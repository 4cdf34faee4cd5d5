#include "unicode.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/ConvertUTF.h>

char *utf16_to_utf8(const char *text, size_t size, char *result) {
  std::string converted;
  if (!llvm::convertUTF16ToUTF8String(llvm::ArrayRef(text, size), converted))
    return nullptr;
  return result + converted.copy(result, converted.size());
}
