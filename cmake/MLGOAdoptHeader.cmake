# cmake -DINPUT=model.inc -DOUTPUT=header.h -DCLASS=name -P MLGOAdoptHeader.cmake
# Copies a ready-made header so that its model is called CLASS, whatever it was called before.
cmake_policy(VERSION 3.20)

file(READ "${INPUT}" text)
if(text MATCHES "The model ([A-Za-z0-9_]+), compiled by mlgoc")
  # C has no namespaces, so the identifiers are renamed. A tensor that happens to have such a name
  # keeps it: it follows a dot or a quote, or is declared as an array.
  set(old "${CMAKE_MATCH_1}")
  foreach(suffix t scratch_t max_rows init run run_rows input output describe)
    string(REGEX REPLACE "([^A-Za-z0-9_.\"])${old}(_${suffix}[^[A-Za-z0-9_])" "\\1${CLASS}\\2"
      text "${text}")
  endforeach()
  string(REGEX MATCHALL "static const [a-z0-9_]+ ${old}_(in|out)_[A-Za-z0-9_]+" constants "${text}")
  string(REGEX MATCHALL "static inline [a-z0-9_]+ ${old}_(in|out|quantize|dequantize)_[A-Za-z0-9_]+"
    conversions "${text}")
  foreach(declaration IN LISTS constants conversions)
    string(REGEX REPLACE "^.* ${old}_" "" suffix "${declaration}")
    string(REGEX REPLACE "([^A-Za-z0-9_.\"])${old}(_${suffix}[^A-Za-z0-9_])" "\\1${CLASS}\\2"
      text "${text}")
  endforeach()
  string(REGEX REPLACE "([^A-Za-z0-9_])${old}_mlgo_" "\\1${CLASS}_mlgo_" text "${text}")
  string(REGEX REPLACE "#ifndef MLGO_${old}_[0-9A-F]+\n#define [^\n]*" "#if 1" text "${text}")
  string(REPLACE "\"${old}\", sizeof" "\"${CLASS}\", sizeof" text "${text}")
  string(REGEX REPLACE "\nclass [A-Za-z0-9_]+ {" "\nclass ${CLASS} {" text "${text}")
  string(REGEX REPLACE "[A-Za-z0-9_]+(\\(\\) { ${CLASS}_init)" "${CLASS}\\1" text "${text}")
else()
  # LLVM's pipeline wrote it: a C++ class called Model, which expects these headers to be in.
  string(CONCAT text
    "#ifndef __cplusplus\n#error \"mlgoc did not write the .inc file of ${CLASS}, so it is C++ only\"\n#endif\n"
    "#include <cmath>\n#include <cstdint>\n#include <cstdlib>\n#include <cstring>\n"
    "#include <map>\n#include <string>\n"
    "namespace ${CLASS}_ns {\n${text}\n}\nusing ${CLASS} = ${CLASS}_ns::Model;\n")
endif()
file(WRITE "${OUTPUT}" "${text}")
