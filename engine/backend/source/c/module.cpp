#include "engine/backend/source/c/module.h"

#include "engine/backend/source/c/host_language.h"
#include "engine/backend/source/printer.h"
#include "engine/ir/print/c_literal.h"
#include "engine/runtime/buffer.h"

#include <fmt/core.h>

namespace lw::source::c {
namespace {

constexpr size_t widest_row = 100;

} // namespace

std::string Module::new_name(std::string_view kind, std::string_view wanted) {
    const std::string stem = fmt::format("lw_{}_{}", kind, identifier_from(wanted));
    std::string name = stem;
    for (int number = 2; !names.insert(name).second; ++number) {
        name = fmt::format("{}_{}", stem, number);
    }
    return name;
}

const std::string& Module::constant(BufferId buffer) {
    std::string& name = constants[buffer];
    if (!name.empty()) {
        return name;
    }
    const BufferInfo& info = ir.buffers[buffer];
    const Type type = in_memory(info.type);
    name = new_name("constant", info.name);
    const Draft nothing;
    const HostLanguage language;
    Printer printer(ir, nothing, language, false);
    const StmtId root = request.lowered.program;
    printer.line(0, root, fmt::format("static const {} {}[] = {{", type_name(type), name)).starts_folded = true;
    std::string row = info.contents.empty() ? "0" : "";
    for (size_t at = 0; at < info.contents.size(); at += type.bytes()) {
        if (row.size() > widest_row) {
            printer.line(1, root, std::exchange(row, {}));
        }
        row += fmt::format("{}{},", row.empty() ? "" : " ", c_literal(read_element(type, &info.contents[at])));
    }
    printer.line(1, root, row);
    printer.line(0, root, "};");
    define(printer.take());
    return name;
}

void Module::define(const Listing& listing) {
    definitions.lines.insert(definitions.lines.end(), listing.lines.begin(), listing.lines.end());
    definitions.lines.emplace_back();
}

} // namespace lw::source::c
