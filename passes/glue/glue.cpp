#include "glue/glue.h"

#include <mlir/CAPI/IR.h>
#include <mlir/CAPI/Registration.h>
#include <mlir/CAPI/Utils.h>
#include <mlir/Dialect/Arith/IR/Arith.h>
#include <mlir/Dialect/EmitC/IR/EmitC.h>
#include <mlir/Dialect/Func/IR/FuncOps.h>
#include <mlir/Dialect/Quant/IR/Quant.h>
#include <mlir/Dialect/Tensor/IR/Tensor.h>
#include <mlir/Dialect/Tosa/IR/TosaOps.h>
#include <mlir/IR/DialectResourceBlobManager.h>
#include <mlir/IR/ExtensibleDialect.h>
#include <mlir/Target/Cpp/CppEmitter.h>
#include <mlir/Transforms/Passes.h>

namespace {
mlir::LogicalResult verifyInC(mlir::Operation *op) {
  return mlir::success(verify_operation(wrap(op)));
}

// An operation that is defined at run time can have no traits, so those with regions are classes.
template <const char *Name>
struct RegionOp : mlir::Op<RegionOp<Name>, mlir::OpTrait::NoTerminator> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(RegionOp)
  using mlir::Op<RegionOp, mlir::OpTrait::NoTerminator>::Op;
  static llvm::StringRef getOperationName() {
    return Name;
  }
  static llvm::ArrayRef<llvm::StringRef> getAttributeNames() {
    return {};
  }
  mlir::LogicalResult verify() {
    return verifyInC(this->getOperation());
  }
};
const char ifName[] = "mlgo.if", loopName[] = "mlgo.loop", repeatName[] = "mlgo.repeat",
           sweepName[] = "mlgo.sweep";

// Its operations are those of ir/schema.c.
struct MlgoDialect : mlir::ExtensibleDialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(MlgoDialect)
  explicit MlgoDialect(mlir::MLIRContext *owner)
      : ExtensibleDialect(getDialectNamespace(), owner, resolveTypeID()) {
    addOperations<RegionOp<ifName>, RegionOp<loopName>, RegionOp<repeatName>,
                  RegionOp<sweepName>>();
    for_each_operation(declare, this);
  }
  static llvm::StringRef getDialectNamespace() {
    return "mlgo";
  }
  static void declare(void *context, const char *name, bool has_regions) {
    auto *dialect = static_cast<MlgoDialect *>(context);
    if (!has_regions)
      dialect->registerDynamicOp(mlir::DynamicOpDefinition::get(
          llvm::StringRef(name).split('.').second, dialect, verifyInC,
          [](mlir::Operation *) { return mlir::success(); }));
  }
};
} // namespace

MLIR_DEFINE_CAPI_DIALECT_REGISTRATION(Mlgo, mlgo, MlgoDialect)
MLIR_DEFINE_CAPI_DIALECT_REGISTRATION(EmitC, emitc, mlir::emitc::EmitCDialect)

MlirDialectHandle mlgo_dialect_handle() {
  return mlirGetDialectHandle__mlgo__();
}

MlirDialectHandle emitc_dialect_handle() {
  return mlirGetDialectHandle__emitc__();
}

MlirType emitc_opaque_type(MlirContext context, MlirStringRef spelling) {
  return wrap(mlir::emitc::OpaqueType::get(unwrap(context), unwrap(spelling)));
}

MlirType emitc_pointer_type(MlirType pointee) {
  return wrap(mlir::emitc::PointerType::get(unwrap(pointee)));
}

MlirType emitc_lvalue_type(MlirType value) {
  return wrap(mlir::emitc::LValueType::get(unwrap(value)));
}

MlirAttribute emitc_opaque_attribute(MlirContext context, MlirStringRef text) {
  return wrap(mlir::emitc::OpaqueAttr::get(unwrap(context), unwrap(text)));
}

MlirContext pipeline_create_context() {
  mlir::registerCSE();
  const mlir::DialectRegistry registry = [] {
    mlir::DialectRegistry dialects;
    dialects.insert<MlgoDialect, mlir::arith::ArithDialect, mlir::emitc::EmitCDialect,
                    mlir::func::FuncDialect, mlir::quant::QuantDialect, mlir::tensor::TensorDialect,
                    mlir::tosa::TosaDialect>();
    return dialects;
  }();
  return wrap(new mlir::MLIRContext(registry, mlir::MLIRContext::Threading::DISABLED));
}

bool pipeline_translate(MlirOperation module, MlirStringCallback write, void *user_data) {
  mlir::detail::CallbackOstream stream(write, user_data);
  stream.SetBufferSize(1 << 16);
  const bool translated = mlir::succeeded(mlir::emitc::translateToCpp(unwrap(module), stream));
  stream.flush();
  return translated;
}

MlirStringRef resource_bytes(MlirAttribute attribute) {
  const mlir::AsmResourceBlob *blob =
      llvm::cast<mlir::DenseResourceElementsAttr>(unwrap(attribute)).getRawHandle().getBlob();
  return blob ? MlirStringRef{blob->getData().data(), blob->getData().size()} : MlirStringRef{};
}
