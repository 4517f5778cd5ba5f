#pragma once

#include "engine/backend/source/devices/kernel_file.h"

namespace lw {

/// The name of its `lw_kernel`.
std::string table_of(const source::KernelFunction& function);
/// C has no empty struct, so a kernel that the host passes nothing has none.
bool has_arguments(const source::KernelFunction& function);
std::string type_of_arguments(const source::KernelFunction& function);

struct KernelSource {
    std::string file_name;
    std::string text;
    int default_group_size = 1;
};

/// The C that tells the runtime of the kernels, as `resources/export/gpu/kernels.h` wants it, and that holds their text.
std::string kernel_tables(const Ir& ir, std::span<const source::KernelFunction> functions, const KernelSource& source);

} // namespace lw
