#pragma once

#include "engine/backend/llvm/jit.h"
#include "engine/front/front.h"

namespace lw::test {

/// One for all tests, as starting LLVM takes a while.
Jit& shared_jit();

/// Dense buffers that each end, or begin, where the process may not read or write.
class GuardedMemory {
public:
    enum class Guard : uint8_t { Before, After };

    explicit GuardedMemory(Guard guard = Guard::After) : guard_(guard) {}
    Buffer buffer(Type type, std::vector<Buffer::Dimension> dimensions);

private:
    Guard guard_;
    std::vector<std::shared_ptr<void>> mappings_;
};

int64_t element_count(const Buffer& buffer);
/// Of a dense buffer.
Scalar element(const Buffer& buffer, int64_t index);
void set_element(const Buffer& buffer, int64_t index, Scalar value);
/// Any integers, or floats from 0 to 1.
void fill_with_noise(const Buffer& buffer, unsigned seed);

/// Runs the program compiled and interpreted, and gives the first element in which an output differs, or "".
/// Floats may differ by `tolerance` of their size, or of one if they are smaller.
std::string disagreement(const Pipeline& pipeline, const Lowered& lowered, const Arguments& arguments,
                         const Target& target = host_target(), double tolerance = 1e-5);

/// A document, read and lowered. Throws its messages if it has an error.
class Document {
public:
    explicit Document(const std::string& text, const Target& target = host_target());

    const Pipeline& pipeline() const { return *front_.pipeline; }
    const Lowered& lowered() const { return lowered_; }
    const Sources& sources() const { return front_.sources; }
    Compiled compile(Jit& jit = shared_jit()) const { return jit.compile(pipeline(), lowered_, host_target()); }
    /// Outputs of this shape. Inputs are noise, of the shape that follows, or else of the same.
    Arguments arguments(const std::vector<Buffer::Dimension>& output, const std::vector<Buffer::Dimension>& input = {});

private:
    FrontResult front_;
    Lowered lowered_;
    GuardedMemory memory_;
};

/// The text of a file in tests/bench/workloads.
std::string workload(const std::string& name);
/// Throws if `old` is not in the text.
std::string replaced(std::string text, const std::string& old, const std::string& replacement);

} // namespace lw::test
