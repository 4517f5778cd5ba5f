#include "engine/backend/source/glsl/glsl.h"

#include "engine/backend/source/glsl/glsl_dialect.h"
#include "engine/backend/source/glsl/library.h"
#include "engine/backend/source/printer.h"

#include <fmt/format.h>

#include <algorithm>

namespace lw::source {
namespace {

/// All that Vulkan promises.
constexpr int push_constant_bytes = 128;

std::string_view extension_for(DeviceFeature feature) {
    switch (feature) {
    case DeviceFeature::Int8:
        return "GL_EXT_shader_explicit_arithmetic_types_int8";
    case DeviceFeature::Int16:
        return "GL_EXT_shader_explicit_arithmetic_types_int16";
    case DeviceFeature::Int64:
        return "GL_EXT_shader_explicit_arithmetic_types_int64";
    case DeviceFeature::Float64:
        return {};
    case DeviceFeature::Storage8:
        return "GL_EXT_shader_8bit_storage";
    case DeviceFeature::Storage16:
        return "GL_EXT_shader_16bit_storage";
    case DeviceFeature::Int64Atomics:
    case DeviceFeature::SharedInt64Atomics:
        return "GL_EXT_shader_atomic_int64";
    default:
        return "GL_EXT_shader_atomic_float";
    }
}

/// Puts the declarations around a kernel's body, and notes in the KernelCode what each asks of the host.
class ShaderWriter {
public:
    ShaderWriter(const Ir& ir, KernelWriter& kernel, const Dialect& dialect, bool is_anonymous)
        : ir_(ir), kernel_(kernel), dialect_(dialect), is_anonymous_(is_anonymous), code_(kernel.code()),
          printer_(ir, kernel.draft(), dialect, is_anonymous) {}

    Listing write() {
        for (const Storage& storage : kernel_.storages()) {
            if (storage.space != Storage::Space::Private && printer_.is_used(storage.symbol)) {
                storages_.push_back(&storage);
            }
        }
        std::ranges::copy_if(kernel_.arguments(), std::back_inserter(arguments_),
                             [&](const Indices::Argument& argument) { return printer_.is_used(argument.symbol); });
        find_needs();
        write_extensions();
        write_library();
        line("");
        write_group_size();
        write_storages();
        write_arguments();
        line("");
        write_main();
        return printer_.take();
    }

private:
    Listing::Line& line(std::string_view text, int depth = 0) { return printer_.line(depth, code_.kernel, text); }

    void need_for(Type type, StmtId stmt) {
        if (type.bits == 64) {
            code_.needs.push_back({type.is_float() ? DeviceFeature::Float64 : DeviceFeature::Int64, stmt});
        }
    }

    void find_needs() {
        const Draft& draft = kernel_.draft();
        for (Value value{0}; value.index < draft.size(); ++value.index) {
            if (printer_.is_used(value)) {
                need_for(draft[value].type, draft[value].stmt);
            }
        }
        for (const Storage* storage : storages_) {
            need_for(storage->stored, storage->stmt);
            const bool is_shared = storage->space == Storage::Space::Shared;
            if (storage->stored.bits == 8) {
                code_.needs.push_back({is_shared ? DeviceFeature::Int8 : DeviceFeature::Storage8, storage->stmt});
            } else if (storage->stored.bits == 16) {
                code_.needs.push_back({is_shared ? DeviceFeature::Int16 : DeviceFeature::Storage16, storage->stmt});
            }
        }
        std::ranges::stable_sort(code_.needs, {}, &KernelCode::Need::feature);
        code_.needs.erase(std::ranges::unique(code_.needs, {}, &KernelCode::Need::feature).begin(), code_.needs.end());
    }

    void write_extensions() {
        line("#version 450");
        std::set<std::string_view> written{""};
        for (const auto& [feature, stmt] : code_.needs) {
            if (written.insert(extension_for(feature)).second) {
                printer_.line(0, stmt, fmt::format("#extension {} : require", extension_for(feature)));
            }
        }
    }

    /// Before any name of the user's, which could hide a function that the library calls.
    void write_library() {
        print_library(printer_, code_.kernel, printer_.called(),
                      [&](std::string_view name) { return glsl_definition(name, dialect_); });
    }

    size_t specialization_constant(const Index& value) {
        code_.specialization_constants.push_back(to_host_value(value));
        return code_.specialization_constants.size() - 1;
    }

    void write_group_size() {
        const std::vector<StmtId>& threads = kernel_.parts().threads;
        std::vector<std::string> sizes;
        for (size_t axis = 0; axis < threads.size(); ++axis) {
            const Index extent = host_index(ir_[threads[axis]].as<For>()->extent);
            sizes.push_back(extent.is_constant()
                                ? fmt::format("local_size_{} = {}", "xyz"[axis], std::max<int64_t>(extent.constant, 1))
                                : fmt::format("local_size_{}_id = {}", "xyz"[axis], specialization_constant(extent)));
        }
        printer_.line(
            0, threads.empty() ? code_.kernel : threads[0],
            fmt::format("layout({}) in;", sizes.empty() ? "local_size_x = 1" : fmt::to_string(fmt::join(sizes, ", "))));
    }

    void write_storages() {
        if (printer_.is_used(kernel_.status())) {
            printer_.line(
                0, code_.kernel,
                fmt::format("layout(binding = {0}) buffer _{0} {{ uint $0[]; }};", KernelCode::status_binding),
                {kernel_.status()});
        } else {
            code_.status_words = 0;
        }
        for (const Storage* storage : storages_) {
            if (storage->space == Storage::Space::Device) {
                write_buffer(*storage);
            }
        }
        for (const Storage* storage : storages_) {
            if (storage->space == Storage::Space::Shared) {
                write_shared(*storage);
            }
        }
    }

    void write_buffer(const Storage& storage) {
        const size_t binding = KernelCode::first_buffer_binding + code_.buffers.size();
        const bool reads = storage.is_read || storage.is_packed();
        code_.buffers.push_back({storage.buffer, reads, storage.is_written});
        const std::string_view access = !storage.is_written         ? "readonly "
                                        : !reads                    ? "writeonly "
                                        : kernel_.needs_coherence() ? "coherent "
                                                                    : "";
        printer_.line(0, storage.stmt,
                      fmt::format("layout(binding = {0}) restrict {1}buffer _{0} {{ {2} $0[]; }};", binding, access,
                                  dialect_.type(storage.stored)),
                      {storage.symbol});
    }

    void write_shared(const Storage& storage) {
        const int per_word = storage.stored.bytes() / storage.type.bytes();
        std::string size = std::to_string(std::max<int64_t>((storage.size->constant + per_word - 1) / per_word, 1));
        if (!storage.size->is_constant()) {
            const size_t id = specialization_constant(*storage.size);
            size = fmt::format("_size{}", id);
            remark(printer_.line(0, storage.stmt, fmt::format("layout(constant_id = {}) const int {} = 1;", id, size)),
                   code_.specialization_constants[id]);
            size = per_word == 1 ? size : fmt::format("({} + {}) / {}", size, per_word - 1, per_word);
        }
        printer_.line(0, storage.stmt, fmt::format("shared {} $0[{}];", dialect_.type(storage.stored), size),
                      {storage.symbol});
    }

    void remark(Listing::Line& on, const HostValue& value) const {
        if (!is_anonymous_) {
            on.remark = remark_on(value);
        }
    }

    void write_arguments() {
        if (arguments_.empty()) {
            return;
        }
        // The widest come first, so that nothing is lost to alignment.
        std::ranges::stable_partition(arguments_, [](const auto& argument) { return argument.value.type.bits == 64; });
        for (const Indices::Argument& argument : arguments_) {
            code_.arguments.push_back({argument.value, code_.argument_bytes});
            code_.argument_bytes += argument.value.type.bits == 64 ? 8 : 4;
        }
        code_.has_push_constants = code_.argument_bytes <= push_constant_bytes;
        line(fmt::format("layout({}) uniform Arguments {{",
                         code_.has_push_constants
                             ? "push_constant"
                             : fmt::format("std140, binding = {}", KernelCode::arguments_binding)));
        for (const auto& [symbol, value] : arguments_) {
            const Draft::Node& node = kernel_.draft()[symbol];
            Listing::Line& added = printer_.line(1, node.stmt, dialect_.type(node.type) + " $0;", {symbol});
            if (!is_anonymous_ && remark_on(value) != node.name) {
                remark(added, value);
            }
        }
        line("} arguments;");
    }

    void write_main() {
        line("void main() {");
        // Under a branch or in a loop, Lavapipe would fetch an argument once for each thread and each use.
        if (!arguments_.empty()) {
            printer_.comment(1, code_.kernel, "arguments").starts_folded = true;
        }
        for (const Indices::Argument& argument : arguments_) {
            const Draft::Node& node = kernel_.draft()[argument.symbol];
            printer_.line(2, node.stmt, dialect_.type(node.type) + " $0 = arguments.$0;", {argument.symbol});
        }
        printer_.body(1);
        line("}");
    }

    const Ir& ir_;
    KernelWriter& kernel_;
    const Dialect& dialect_;
    bool is_anonymous_;
    KernelCode& code_;
    Printer printer_;
    std::vector<const Storage*> storages_;
    std::vector<Indices::Argument> arguments_;
};

} // namespace

GlslKernel write_glsl(const Ir& ir, const KernelSite& site, const KernelOptions& options, bool is_anonymous) {
    const GlslDialect dialect;
    KernelWriter kernel(ir, site, dialect, options);
    Listing text = ShaderWriter(ir, kernel, dialect, is_anonymous).write();
    return {std::move(text), std::move(kernel.code())};
}

} // namespace lw::source
