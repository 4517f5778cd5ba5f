#include "tests/unit/backend/harness.h"

#include "engine/runtime/interpreter.h"
#include "tests/unit/backend/on_device.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cmath>
#include <cstring>
#include <fstream>
#include <random>
#include <sstream>

namespace lw::test {

namespace {

bool are_close(Scalar a, Scalar b, double tolerance) {
    if (!a.type.is_float()) {
        return a == b;
    }
    const double x = a.to_double();
    const double y = b.to_double();
    if (!std::isfinite(x) || !std::isfinite(y)) {
        return x == y || (std::isnan(x) && std::isnan(y));
    }
    return std::abs(x - y) <= tolerance * std::max(std::abs(y), 1.0);
}

std::string shown(Scalar value) {
    return value.type.is_float() ? fmt::format("{}", value.to_double()) : std::to_string(value.payload);
}

} // namespace

Jit& shared_jit() {
    static Jit jit;
    return jit;
}

Buffer GuardedMemory::buffer(Type type, std::vector<Buffer::Dimension> dimensions) {
    const int64_t page = sysconf(_SC_PAGESIZE);
    const int64_t bytes = make_dense(dimensions) * type.bytes();
    const int64_t usable = (bytes + page - 1) / page * page;
    const int64_t length = usable + 2 * page;
    void* mapping = mmap(nullptr, length, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mappings_.emplace_back(mapping, [length](void* address) { munmap(address, length); });
    std::byte* start = static_cast<std::byte*>(mapping) + page;
    mprotect(start, usable, PROT_READ | PROT_WRITE);
    return {type, std::move(dimensions), guard_ == Guard::Before ? start : start + usable - bytes};
}

int64_t element_count(const Buffer& buffer) {
    std::vector<Buffer::Dimension> dimensions = buffer.dimensions();
    return make_dense(dimensions);
}

Scalar element(const Buffer& buffer, int64_t index) {
    return read_element(buffer.type(), buffer.data() + index * buffer.type().bytes());
}

void set_element(const Buffer& buffer, int64_t index, Scalar value) {
    write_element(value, buffer.data() + index * buffer.type().bytes());
}

void fill_with_noise(const Buffer& buffer, unsigned seed) {
    std::mt19937_64 random(seed);
    const Type type = buffer.type();
    for (int64_t i = 0, count = element_count(buffer); i < count; ++i) {
        const auto bits = static_cast<int64_t>(random());
        set_element(buffer, i,
                    type.is_float() ? Scalar::from_double(type, static_cast<double>(bits & 0xffff) / 0xffff)
                                    : Scalar::from_int(type, type.is_bool() ? bits & 1 : bits));
    }
}

std::string disagreement(const Pipeline& pipeline, const Lowered& lowered, const Arguments& arguments,
                         const Target& target, double tolerance) {
    const Ir& ir = *pipeline.ir;
    Arguments expected = arguments;
    for (auto& [id, buffer] : expected.buffers) {
        if (ir.buffers[id].kind == BufferKind::Output) {
            const Buffer copy = Buffer::allocate(buffer.type(), buffer.dimensions());
            std::memcpy(copy.data(), buffer.data(), element_count(buffer) * buffer.type().bytes());
            buffer = copy;
        }
    }
    Interpreter(ir).run(lowered.program, expected);
    const Compiled compiled = shared_jit().compile(pipeline, lowered, target);
    if (target.runs_on_vulkan()) {
        give_kernels(*compiled.executable, ir, lowered.program, target);
    }
    compiled.executable->run(arguments);
    for (const auto& [id, got] : arguments.buffers) {
        for (int64_t i = 0, count = element_count(got); i < count; ++i) {
            const Scalar wanted = element(expected.buffers.at(id), i);
            if (!are_close(element(got, i), wanted, tolerance)) {
                return fmt::format("element {} of '{}' is {} compiled and {} interpreted", i, ir.buffers[id].name,
                                   shown(element(got, i)), shown(wanted));
            }
        }
    }
    return "";
}

Document::Document(const std::string& text, const Target& target)
    : front_(read_document({.path = "test.cpp", .text = text, .target = target})) {
    std::optional<Lowered> result;
    if (front_.pipeline) {
        result = lower(*front_.pipeline, front_.diagnostics, {.verify = true});
    }
    if (!result) {
        std::string messages;
        for (const Diagnostic& diagnostic : front_.diagnostics.all()) {
            messages += render(diagnostic, front_.sources);
        }
        throw std::runtime_error(messages);
    }
    lowered_ = std::move(*result);
}

Arguments Document::arguments(const std::vector<Buffer::Dimension>& output,
                              const std::vector<Buffer::Dimension>& input) {
    const Ir& ir = *pipeline().ir;
    Arguments made;
    for (const BufferInput& each : pipeline().buffer_inputs) {
        made.buffers[each.buffer] = memory_.buffer(ir.buffers[each.buffer].type, input.empty() ? output : input);
        fill_with_noise(made.buffers[each.buffer], each.buffer.index);
    }
    for (const Output& each : pipeline().outputs) {
        for (const BufferId id : each.buffers) {
            made.buffers[id] = memory_.buffer(ir.buffers[id].type, output);
        }
    }
    for (const ScalarInput& each : pipeline().scalar_inputs) {
        made.scalars[each.var] = each.initial.value_or(Scalar{ir[each.var].type});
    }
    return made;
}

std::string workload(const std::string& name) {
    std::ostringstream text;
    text << std::ifstream(LOOPWRIGHT_SOURCE_DIR "/tests/bench/workloads/" + name + ".cpp").rdbuf();
    return text.str();
}

std::string replaced(std::string text, const std::string& old, const std::string& replacement) {
    // A workload names its edit in a comment at the top, so the last match is the code.
    const size_t at = text.rfind(old);
    if (at == std::string::npos) {
        throw std::runtime_error("the text has no '" + old + "'");
    }
    return text.replace(at, old.size(), replacement);
}

} // namespace lw::test
