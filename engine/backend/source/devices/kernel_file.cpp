#include "engine/backend/source/devices/kernel_file.h"

#include "engine/ir/rewrite.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lw::source {
namespace {

/// All three APIs let a kernel declare this much. With more, a compiler's error would come before our own check.
constexpr int64_t most_declared_shared_bytes = 32 * 1024;
constexpr int64_t most_declared_threads = 1024;

/// Puts the declarations around a kernel's body, and notes what they ask of a launch.
class KernelFunctionWriter {
public:
    KernelFunctionWriter(const Ir& ir, const KernelSite& site, const DeviceDialect& dialect,
                         const KernelOptions& options)
        : ir_(ir), dialect_(dialect), kernel_(ir, site, dialect, options), shared_(add_shared_arrays()),
          all_shared_(kernel_.draft().symbol("shared_memory")), printer_(ir, kernel_.draft(), dialect, false) {}

    const std::set<std::string, std::less<>>& called() const { return printer_.called(); }

    Listing write(KernelFunction& function) {
        function.parts = kernel_.parts();
        function.is_grouped = kernel_.is_grouped();
        function.code = kernel_.code();
        std::erase_if(shared_, [&](const SharedArray& array) { return !printer_.is_used(array.storage->symbol); });
        const std::optional<int64_t> declared_bytes = declared_shared_bytes();
        function.shared_bytes = declared_bytes.value_or(0);
        add_buffers();
        add_scalars();
        if (!declared_bytes) {
            add_shared_parameters();
        }
        write_head(function);
        if (declared_bytes) {
            declare_shared_arrays();
        } else if (!dialect_.words.passes_shared_arrays) {
            divide_shared_memory();
        }
        printer_.body(1);
        printer_.line(0, function.code.kernel, "}");
        return printer_.take();
    }

private:
    using Kind = KernelFunction::Parameter::Kind;

    struct SharedArray {
        const Storage* storage = nullptr;
        Value start;
    };

    struct Declaration {
        KernelFunction::Parameter parameter;
        /// All that stands before the name.
        std::string type;
        Value symbol;
        StmtId stmt;
        /// The shared array that it stands for.
        Value array;
    };

    std::vector<SharedArray> add_shared_arrays() {
        std::vector<SharedArray> arrays;
        for (const Storage& storage : kernel_.storages()) {
            if (storage.space == Storage::Space::Shared) {
                arrays.push_back({&storage, kernel_.draft().symbol(ir_.buffers[storage.buffer].name + ".start")});
            }
        }
        return arrays;
    }

    static int64_t words_in(const Storage& storage) {
        const int per_word = storage.stored.bytes() / storage.type.bytes();
        return std::max<int64_t>((storage.size->constant + per_word - 1) / per_word, 1);
    }

    /// Nothing if the launch must give the sizes.
    std::optional<int64_t> declared_shared_bytes() const {
        double bytes = 0;
        for (const auto& [storage, start] : shared_) {
            double own = storage->type.bytes();
            for (const Range& range : ir_[storage->stmt].as<Allocate>()->shape) {
                own *= as_int(range.extent) ? static_cast<double>(*as_int(range.extent)) : HUGE_VAL;
            }
            bytes += own;
        }
        return bytes <= most_declared_shared_bytes ? std::optional(static_cast<int64_t>(bytes)) : std::nullopt;
    }

    void add_buffers() {
        const DeviceDialect::Words& words = dialect_.words;
        for (const Storage& storage : kernel_.storages()) {
            if (storage.space != Storage::Space::Device || !printer_.is_used(storage.symbol)) {
                continue;
            }
            // A compiler may move a load through a restricted pointer across a barrier.
            const bool is_own = !storage.is_written || !kernel_.needs_coherence();
            declarations_.push_back({{.kind = Kind::Buffer, .buffer = storage.buffer, .is_written = storage.is_written},
                                     fmt::format("{}{}{} *{}", words.device_space, storage.is_written ? "" : "const ",
                                                 dialect_.type(storage.stored), is_own ? words.restricted : ""),
                                     storage.symbol,
                                     storage.stmt});
        }
        if (printer_.is_used(kernel_.status())) {
            declarations_.push_back({{.kind = Kind::Status},
                                     fmt::format("{}{} *", words.device_space, dialect_.type(Type::unsigned_int(32))),
                                     kernel_.status(),
                                     kernel_.code().kernel});
        }
    }

    void add_scalars() {
        for (const auto& [symbol, value] : kernel_.arguments()) {
            if (const Draft::Node& node = kernel_.draft()[symbol]; printer_.is_used(symbol)) {
                const std::string type = dialect_.type(node.type.is_bool() ? Type::index() : node.type);
                declarations_.push_back({{.kind = Kind::Scalar, .value = value}, type + " ", symbol, node.stmt});
            }
        }
    }

    void add_shared_parameters() {
        const bool is_passed = dialect_.words.passes_shared_arrays;
        for (const auto& [storage, start] : shared_) {
            const std::string pointer =
                fmt::format("{}{} *", dialect_.words.shared_space, dialect_.type(storage->stored));
            declarations_.push_back({{.kind = Kind::Shared, .buffer = storage->buffer, .allocate = storage->stmt},
                                     is_passed ? pointer : "int ",
                                     is_passed ? storage->symbol : start,
                                     storage->stmt,
                                     storage->symbol});
        }
    }

    /// Empty unless the size of a block is a constant that a device may allow.
    std::string block_attribute() const {
        std::array<int64_t, 3> threads{1, 1, 1};
        std::ranges::transform(kernel_.parts().threads, threads.begin(), [&](StmtId loop) {
            return std::clamp<int64_t>(as_int(ir_[loop].as<For>()->extent).value_or(0), 0, most_declared_threads + 1);
        });
        const int64_t count = threads[0] * threads[1] * threads[2];
        const bool is_known = count > 0 && count <= most_declared_threads && !kernel_.is_grouped();
        return is_known ? dialect_.block_attribute(threads) + " " : "";
    }

    void write_head(KernelFunction& function) {
        const std::string head = fmt::format("{} {}void {}({}", dialect_.words.kernel, block_attribute(), function.name,
                                             declarations_.empty() ? "void) {" : "");
        printer_.line(0, function.code.kernel, head).kind = Listing::Kind::Loop;
        for (Declaration& declaration : declarations_) {
            const std::string end = &declaration == &declarations_.back() ? ") {" : ",";
            Listing::Line& line = printer_.line(2, declaration.stmt, declaration.type + "$0" + end, {declaration.symbol});
            if (const std::string remark = remark_on(declaration.parameter.value);
                remark != kernel_.draft()[declaration.symbol].name) {
                line.remark = remark;
            }
            declaration.parameter.name = printer_.name_of(declaration.array ? declaration.array : declaration.symbol);
            function.parameters.push_back(declaration.parameter);
        }
    }

    void declare_shared_arrays() {
        for (const auto& [storage, start] : shared_) {
            printer_.line(1, storage->stmt,
                          fmt::format("{}{} $0[{}];", dialect_.words.shared_space, dialect_.type(storage->stored),
                                      words_in(*storage)),
                          {storage->symbol});
        }
    }

    void divide_shared_memory() {
        printer_.line(1, shared_[0].storage->stmt, fmt::format("extern {}long long $0[];", dialect_.words.shared_space),
                      {all_shared_});
        for (const auto& [storage, start] : shared_) {
            printer_.line(1, storage->stmt, fmt::format("{0} *$0 = ({0} *)($1 + $2);", dialect_.type(storage->stored)),
                          {storage->symbol, all_shared_, start});
        }
    }

    const Ir& ir_;
    const DeviceDialect& dialect_;
    KernelWriter kernel_;
    std::vector<SharedArray> shared_;
    Value all_shared_;
    Printer printer_;
    std::vector<Declaration> declarations_;
};

/// The one that is launched is last.
std::vector<std::string> stages_stored_in(const Pipeline& pipeline, StmtId kernel) {
    std::vector<std::string> names;
    for_each_stmt(*pipeline.ir, kernel, [&](StmtId id) {
        if (const Stmt& stmt = (*pipeline.ir)[id]; stmt.as<Store>() && stmt.site.stage) {
            std::erase(names, pipeline.name_of(stmt.site.stage));
            names.push_back(pipeline.name_of(stmt.site.stage));
        }
    });
    return names.empty() ? std::vector<std::string>{"checks"} : names;
}

std::unique_ptr<DeviceDialect> dialect_of(GpuApi api) {
    return api == GpuApi::Cuda ? make_cuda_dialect() : api == GpuApi::Hip ? make_hip_dialect() : make_opencl_dialect();
}

} // namespace

KernelFile write_kernel_file(const Pipeline& pipeline, StmtId program, GpuApi api, FloatRules floats) {
    const Ir& ir = *pipeline.ir;
    const std::unique_ptr<DeviceDialect> dialect = dialect_of(api);
    // OpenCL has no atomic sum of floats, and CUDA's drops denormals.
    const KernelOptions options{floats, api != GpuApi::OpenCl && !floats.is_exact, false};
    std::deque<KernelFunctionWriter> writers;
    std::set<std::string, std::less<>> called;
    std::vector<std::pair<StmtId, Value>> kernels;
    Draft names;
    for_each_kernel(ir, program, [&](const KernelSite& site) {
        const KernelFunctionWriter& writer = writers.emplace_back(ir, site, *dialect, options);
        called.insert(writer.called().begin(), writer.called().end());
        kernels.emplace_back(site.kernel, names.symbol("kernel." + stages_stored_in(pipeline, site.kernel).back()));
    });

    Printer printer(ir, names, *dialect, false);
    const StmtId first = kernels.empty() ? program : kernels[0].first;
    for (const std::string& line : dialect->preamble(called, floats.is_exact)) {
        printer.line(0, first, line);
    }
    const auto definition_of = [&](std::string_view name) { return dialect->definition(name); };
    if (std::ranges::any_of(called, [&](const std::string& name) { return !definition_of(name).empty(); })) {
        printer.line(0, first, "");
        print_library(printer, first, called, definition_of);
    }
    KernelFile file{printer.take()};
    for (size_t i = 0; i < kernels.size(); ++i) {
        const auto& [kernel, name] = kernels[i];
        const std::vector<std::string> stages = stages_stored_in(pipeline, kernel);
        printer.line(0, kernel, "");
        printer.comment(0, kernel, fmt::to_string(fmt::join(stages, ", ")));
        std::ranges::move(printer.take().lines, std::back_inserter(file.text.lines));
        KernelFunction& function = file.functions.emplace_back(KernelFunction{printer.name_of(name), stages.back()});
        std::ranges::move(writers[i].write(function).lines, std::back_inserter(file.text.lines));
    }
    return file;
}

} // namespace lw::source
