#pragma once

#include "engine/backend/source/library.h"

#include <array>
#include <memory>

namespace lw::source {

enum class GpuApi : uint8_t { Cuda, Hip, OpenCl };

/// What the kernels of CUDA, HIP and OpenCL have in common, which is C.
class DeviceDialect : public Dialect {
public:
    /// The words around a kernel's body.
    struct Words {
        std::string_view kernel;
        /// Before a function of the library.
        std::string_view helper;
        /// Before the type of an array.
        std::string_view device_space;
        std::string_view shared_space;
        std::string_view restricted;
        /// The end of a literal of 64 bits.
        std::string_view wide_suffix;
        /// Else the arrays whose size a launch gives are parts of one.
        bool passes_shared_arrays = false;
    };

    explicit DeviceDialect(const Words& words) : words(words) {}

    std::string literal(Scalar value) const override;
    std::string conversion(Type from, Type to) const override;
    std::string function(std::string_view word, Type type) const override;
    std::string_view exact() const override { return {}; }
    bool is_keyword(std::string_view word) const override;
    bool is_type(std::string_view word) const override;
    bool is_reserved(std::string_view word) const override;
    bool wraps_signed_integers() const override { return false; }
    std::string_view conditional() const override { return "@0 ? @1 : @2"; }
    std::string atomic(std::string_view word, Type type) const override { return function(word, type) + "(&"; }

    /// As `library_definition`.
    std::string definition(std::string_view name) const;
    /// The first lines of a file that calls these functions.
    virtual std::vector<std::string> preamble(const std::set<std::string, std::less<>>& called,
                                              bool is_exact) const = 0;
    /// What tells the compiler the size of a block.
    virtual std::string block_attribute(const std::array<int64_t, 3>& threads) const = 0;

    const Words words;

protected:
    virtual LibraryFunctions own_functions() const = 0;
    /// For a word that is in no library. Those of floats come as C spells them for doubles.
    virtual std::string built_in(std::string_view word, Type type) const = 0;
    /// What keeps clang from remarking on code that is as the user's pipeline has it.
    static std::vector<std::string> quiet_clang();
};

std::unique_ptr<DeviceDialect> make_cuda_dialect();
std::unique_ptr<DeviceDialect> make_hip_dialect();
std::unique_ptr<DeviceDialect> make_opencl_dialect();

} // namespace lw::source
