#include "engine/backend/llvm/emitter.h"

#include <llvm/Analysis/VectorUtils.h>

#include <bit>

namespace lw {

llvm::Value* emit_deinterleave(llvm::IRBuilder<>& builder, const Target& target, llvm::Value* vector, int stride,
                               int phase) {
    const auto* type = llvm::cast<llvm::FixedVectorType>(vector->getType());
    const unsigned lanes = type->getNumElements() / stride;
    const unsigned bits = type->getScalarSizeInBits();
    // Other processors have loads that do this, and LLVM knows them by the shuffle.
    if (target.arch != "x86" || !std::has_single_bit(stride * bits) || stride * bits > 32) {
        return builder.CreateShuffleVector(vector, llvm::createStrideMask(phase, stride, lanes));
    }
    // Narrow lanes are nearly always widened next, and then this is a shift or a mask where a shuffle takes several
    // steps.
    llvm::Value* groups =
        builder.CreateBitCast(vector, llvm::FixedVectorType::get(builder.getIntNTy(stride * bits), lanes));
    return builder.CreateTrunc(builder.CreateLShr(groups, uint64_t{bits} * phase),
                               llvm::FixedVectorType::get(type->getElementType(), lanes));
}

llvm::Value* emit_interleave(llvm::IRBuilder<>& builder, llvm::ArrayRef<llvm::Value*> vectors) {
    const unsigned lanes = llvm::cast<llvm::FixedVectorType>(vectors[0]->getType())->getNumElements();
    // LLVM knows the shuffle of up to four vectors. It moves the lanes of more one by one, unless they go in pairs.
    if (vectors.size() <= 4 || !std::has_single_bit(vectors.size()) || lanes < 4) {
        return builder.CreateShuffleVector(llvm::concatenateVectors(builder, vectors),
                                           llvm::createInterleaveMask(lanes, vectors.size()));
    }
    std::vector<llvm::Value*> merged = vectors.vec();
    for (size_t half = merged.size() / 2; half > 0; half /= 2) {
        for (size_t i = 0; i < half; ++i) {
            merged[i] = emit_interleave(builder, {merged[i], merged[i + half]});
        }
    }
    return merged[0];
}

} // namespace lw
