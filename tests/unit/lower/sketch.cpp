#include "tests/unit/lower/sketch.h"

#include "engine/backend/llvm/jit.h"
#include "engine/ir/evaluate.h"
#include "engine/ir/print.h"
#include "engine/runtime/comparison.h"
#include "engine/runtime/interpreter.h"

#include <cstring>
#include <random>

namespace lw {
namespace {

constexpr std::string_view declarations = "ImageParam in(Int(32), 2, \"in\"); Var x, y, c, xo, xi, yo, yi, t; ";

std::string outline_of(const Pipeline& pipeline, const LoopTree& tree, PlaceId id) {
    const Place& place = tree[id];
    std::string inside;
    for (const PlaceId child : place.children) {
        const std::string text = outline_of(pipeline, tree, child);
        inside += (inside.empty() || text.empty() ? "" : ", ") + text;
    }
    const std::string braced = inside.empty() ? "" : "{" + inside + "}";
    constexpr std::string_view kinds[] = {"for", "parallel", "vector", "unrolled", "block", "thread", "lane"};
    switch (place.kind) {
    case PlaceKind::Storage:
        return pipeline.output_of(place.func) ? "" : "store " + pipeline.funcs[place.func].name;
    case PlaceKind::Choice:
        return "choice" + braced;
    case PlaceKind::Stage:
        return pipeline.name_of(place.stage) + braced;
    case PlaceKind::Loop:
        return fmt::format("{} {}{}", kinds[static_cast<size_t>(place.loop_kind)], (*pipeline.ir)[place.name].name,
                           braced);
    default:
        return inside;
    }
}

void add_buffer(const Ir& ir, BufferId id, std::vector<Buffer::Dimension> shape, Arguments& arguments,
                Evaluator& values) {
    const Buffer& buffer = arguments.buffers[id] = Buffer::allocate(ir.buffers[id].type, std::move(shape));
    for (size_t d = 0; d < buffer.dimensions().size(); d++) {
        const Buffer::Dimension& dimension = buffer.dimensions()[d];
        values.set_shape(id, static_cast<int>(d), dimension.min, dimension.extent, dimension.stride);
        arguments.scalars[ir.buffers[id].dimensions[d].min->var()] = {Type::index(), dimension.min};
        arguments.scalars[ir.buffers[id].dimensions[d].extent->var()] = {Type::index(), dimension.extent};
    }
}

void fill_with_noise(const Buffer& buffer) {
    std::minstd_rand random;
    const int64_t count = buffer.dimensions()[0].extent * buffer.dimensions()[1].extent;
    for (int64_t i = 0; i < count; i++) {
        write_element(Scalar::from_int(buffer.type(), static_cast<int64_t>(random() % 1000)),
                      buffer.data() + i * buffer.type().bytes());
    }
}

} // namespace

Sketch::Sketch(const std::string& text, std::string_view target)
    : front_(read_document({.path = "sketch.cpp",
                            .text = std::string(declarations) + text,
                            .target = parse_target(target).target.value()})) {
    if (front_.pipeline) {
        lowered_ = lower(*front_.pipeline, front_.diagnostics, {.verify = true});
    }
}

std::string Sketch::messages() const {
    std::string text;
    for (const Diagnostic& diagnostic : front_.diagnostics.all()) {
        const int line =
            diagnostic.span ? front_.sources[diagnostic.span.file].position(diagnostic.span.begin).line : 0;
        text += fmt::format("{}: {}: {}\n", line, to_string(diagnostic.severity), diagnostic.message);
    }
    return text;
}

std::string Sketch::fixed() const {
    std::map<uint32_t, Diagnostic::Fix, std::greater<>> last_first;
    for (const Diagnostic& diagnostic : front_.diagnostics.all()) {
        if (diagnostic.repair) {
            last_first.emplace(diagnostic.repair->span.begin, *diagnostic.repair);
        }
    }
    std::string text(front_.sources[FileId{0}].text());
    for (const auto& [begin, fix] : last_first) {
        text.replace(begin, fix.span.end - begin, fix.replacement);
    }
    return text;
}

std::string Sketch::code() const {
    return to_string(ir(), lowered().program);
}

std::string Sketch::outline() const {
    return ok() ? outline_of(pipeline(), lowered().tree, root_place) : messages();
}

const Place& Sketch::place(PlaceKind kind, const std::string& func) const {
    for (const Place& place : lowered().tree) {
        if (place.kind == kind && pipeline().funcs[place.func].name == func) {
            return place;
        }
    }
    throw std::out_of_range(func + " has no such place");
}

Arguments Sketch::arguments_for(int width, int height, int origin) const {
    Arguments arguments;
    Evaluator values(ir());
    for (const ScalarInput& scalar : pipeline().scalar_inputs) {
        values.set(scalar.var, arguments.scalars[scalar.var] = scalar.initial.value());
    }
    add_buffer(ir(), pipeline().outputs.front().buffers.front(), {{origin, width}, {-origin, height}}, arguments,
               values);
    for (const BufferInput& input : pipeline().buffer_inputs) {
        // What is read through a boundary condition depends on the input's own size, so it starts with one.
        std::vector<Buffer::Dimension> shape = {{0, 13}, {0, 9}};
        add_buffer(ir(), input.buffer, shape, arguments, values);
        for (const Requirement& needed : lowered().requirements) {
            for (size_t d = 0; needed.buffer == input.buffer && d < shape.size(); d++) {
                const int64_t first = values.integer(needed.region[d].min).value();
                shape[d] = {first, std::max<int64_t>(values.integer(needed.region[d].max).value() - first + 1, 1)};
            }
        }
        add_buffer(ir(), input.buffer, shape, arguments, values);
        fill_with_noise(arguments.buffers.at(input.buffer));
    }
    return arguments;
}

std::vector<int64_t> Sketch::required_input(int width, int height) const {
    const Arguments arguments = arguments_for(width, height, 0);
    std::vector<int64_t> ends;
    for (const Buffer::Dimension& dimension :
         arguments.buffers.at(pipeline().buffer_inputs.front().buffer).dimensions()) {
        ends.push_back(dimension.min);
        ends.push_back(dimension.min + dimension.extent - 1);
    }
    return ends;
}

Sketch::Run Sketch::run(int width, int height, int origin) const {
    Run run{arguments_for(width, height, origin)};
    Interpreter(ir(), [&](StmtId id) {
        if (const auto* store = ir()[id].as<Store>()) {
            run.points_stored[ir().buffers[store->buffer].name] += store->value->type.lanes;
        }
        return false;
    }).run(lowered().program, run.arguments);

    if (const Comparison comparison = compare_with_reference(pipeline(), run.arguments); comparison.first) {
        run.difference = to_string(pipeline(), *comparison.first);
    }
    return run;
}

bool Sketch::compiled_code_agrees(const Run& run) const {
    static Jit jit;
    Arguments arguments = run.arguments;
    const BufferId output = pipeline().outputs.front().buffers.front();
    const Buffer& wanted = run.arguments.buffers.at(output);
    const Buffer& got = arguments.buffers[output] = Buffer::allocate(wanted.type(), wanted.dimensions());
    jit.compile(pipeline(), lowered(), host_target()).executable->run(arguments);
    const int64_t count = wanted.dimensions()[0].extent * wanted.dimensions()[1].extent;
    return std::memcmp(got.data(), wanted.data(), count * wanted.type().bytes()) == 0;
}

} // namespace lw
