#include "engine/analysis/plain_loops/c_frame.h"

#include "engine/ir/print/c_literal.h"
#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace lw::plain {
namespace {

constexpr size_t longest_head = 90;
constexpr int64_t most_listed_elements = 1024;
constexpr size_t elements_in_a_line = 16;

Phrase declaration_of(const Ir& ir, const SizedProgram::Given& given, Names& names) {
    const BufferInfo& buffer = ir.buffers[given.buffer];
    Phrase out;
    if (buffer.kind != BufferKind::Output) {
        out << Phrase::keyword("const") << " ";
    }
    out << Phrase::type(c_type(buffer.type)) << " " << Phrase::stage(names.bind(given.buffer));
    for (const Buffer::Dimension& dimension : given.dimensions) {
        out << "[" << Phrase::number(std::to_string(dimension.extent)) << "]";
    }
    return given.dimensions.empty() ? out << "[" << Phrase::number("1") << "]" : out;
}

void add_elements(const BufferInfo& buffer, std::span<const Buffer::Dimension> dimensions, int64_t offset,
                  std::vector<std::string>& elements) {
    if (dimensions.empty()) {
        elements.push_back(c_literal(read_element(buffer.type, &buffer.contents[offset * buffer.type.bytes()])));
        return;
    }
    for (int64_t step = 0; step < dimensions[0].extent; step++) {
        add_elements(buffer, dimensions.subspan(1), offset + step * dimensions[0].stride, elements);
    }
}

void add_constant(const Ir& ir, const SizedProgram::Given& given, Names& names, std::vector<Listing::Line>& lines) {
    const BufferInfo& buffer = ir.buffers[given.buffer];
    Phrase head = declaration_of(ir, given, names);
    if (std::ssize(buffer.contents) > most_listed_elements * buffer.type.bytes()) {
        lines.push_back(line_of(0, Phrase() << Phrase::keyword("extern") << " " << head << ";"));
        lines.back().label = "filled in by the source";
        return;
    }
    std::vector<std::string> elements;
    add_elements(buffer, given.dimensions, 0, elements);
    const auto row = static_cast<size_t>(given.dimensions.empty() ? 1 : given.dimensions.back().extent);
    const size_t in_a_line = std::min(row, elements_in_a_line);
    lines.push_back(line_of(0, head << " = {"));
    lines.back().starts_folded = elements.size() > 8 * in_a_line;
    for (size_t i = 0; i < elements.size(); i += in_a_line) {
        Phrase part;
        for (const std::string& element : std::span(elements).subspan(i, std::min(in_a_line, elements.size() - i))) {
            part << (part.text.empty() ? "" : " ") << Phrase::number(element) << ",";
        }
        lines.push_back(line_of(1, part));
    }
    lines.push_back(line_of(0, Phrase() << "};"));
}

/// Empty if the array starts at the origin.
std::string note_on_mins(const Ir& ir, BufferId id, const Names& names, const SizedProgram::Given& given) {
    std::string subscripts;
    std::string coordinates;
    for (const Buffer::Dimension& dimension : given.dimensions) {
        subscripts += "[0]";
        coordinates += fmt::format("[{}]", dimension.min);
    }
    return ir.buffers[id].kind == BufferKind::Constant || subscripts == coordinates
               ? ""
               : fmt::format("{}{} holds the point {}, as arrays in C start at 0.", names.of(id), subscripts,
                             coordinates);
}

} // namespace

Listing::Line line_of(int depth, Phrase phrase) {
    return {.depth = depth, .text = std::move(phrase.text), .tokens = std::move(phrase.tokens)};
}

Phrase comment_of(std::string_view text) {
    std::string words = fmt::format("// {}", text);
    std::ranges::replace_if(words, [](char letter) { return letter == '\n' || letter == '\r' || letter == '\\'; }, ' ');
    return Phrase() << Phrase::comment(words);
}

std::vector<Listing::Line> opening_lines(const Pipeline& pipeline, const SizedProgram& program, Names& names) {
    const Ir& ir = *pipeline.ir;
    std::vector<Listing::Line> lines;
    std::vector<Phrase> parameters;
    for (const SizedProgram::Given& given : program.buffers) {
        if (ir.buffers[given.buffer].kind == BufferKind::Constant) {
            add_constant(ir, given, names, lines);
        } else {
            parameters.push_back(declaration_of(ir, given, names));
        }
        if (const std::string note = note_on_mins(ir, given.buffer, names, given); !note.empty()) {
            lines.push_back(line_of(0, comment_of(note)));
        }
    }
    for (const VarId var : program.scalars) {
        parameters.push_back(Phrase() << Phrase::type(c_type((*program.ir)[var].type)) << " "
                                      << Phrase::variable(names.bind(var, "")));
    }
    for (const auto& [var, value] : program.settled) {
        lines.push_back(
            line_of(0, comment_of(fmt::format("These are the loops for {} = {}.", ir[var].name, c_literal(value)))));
    }
    Phrase head;
    head << Phrase::type("void") << " " << Phrase::call(names.take({pipeline.name, "compute_" + pipeline.name})) << "(";
    for (const Phrase& parameter : parameters) {
        if (&parameter != parameters.data() && head.text.size() + parameter.text.size() > longest_head) {
            // At the depth of the head, so that the body folds under the line with the brace.
            lines.push_back(line_of(0, std::exchange(head, Phrase() << "    ")));
        } else if (&parameter != parameters.data()) {
            head << " ";
        }
        head << parameter << (&parameter == &parameters.back() ? ") {" : ",");
    }
    lines.push_back(line_of(0, head));
    return lines;
}

std::vector<Listing::Line> helper_notes(const std::set<std::string_view>& helpers) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 6> notes{{
        {"divide", "divide(a, b) is a / b as Halide has it: divide(-1, 4) is -1, and divide(a, 0) is 0."},
        {"modulo", "modulo(a, b) is a % b as Halide has it: modulo(-1, 4) is 3, and modulo(a, 0) is 0."},
        {"absd", "absd(a, b) is the distance between a and b."},
        {"shift_left", "shift_left(a, n) is a << n for any n: a negative one shifts right."},
        {"shift_right", "shift_right(a, n) is a >> n for any n: a negative one shifts left."},
        {"acquire", "acquire(&s, n) waits until it can take n from s, and release(&s, n) adds n."},
    }};
    std::vector<Listing::Line> lines;
    for (const auto& [helper, note] : notes) {
        if (helpers.contains(helper)) {
            lines.push_back(line_of(0, comment_of(note)));
        }
    }
    return lines;
}

} // namespace lw::plain
