#include "engine/front/edit/script/file_sight.h"

#include <filesystem>
#include <set>

namespace lw::edit {
namespace {

/// Which of a document's files includes which, as far as their names tell.
class IncludeGraph {
public:
    explicit IncludeGraph(const Script& script) : script_(script) {}

    /// The offset in `from` of the first `#include` that leads to `to`.
    std::optional<uint32_t> way(FileId from, FileId to) {
        seen_ = {from};
        return search(from, to);
    }

private:
    std::optional<uint32_t> search(FileId from, FileId to) {
        const Text& text = script_.text_at({from});
        for (const int token : text.uses("include")) {
            const uint32_t offset = text.tokens()[token].span.end;
            const FileId file =
                text.tokens()[token - 1].is("#") ? file_named_in(text.slice(offset, text.line_end(offset))) : FileId{};
            if (file == to || (file && seen_.insert(file).second && search(file, to))) {
                return offset;
            }
        }
        return std::nullopt;
    }

    FileId file_named_in(std::string_view line) const {
        line.remove_prefix(line.find_first_of("\"<") + 1);
        const std::filesystem::path name = std::filesystem::path(line.substr(0, line.find_first_of("\">"))).filename();
        for (FileId file{0}; file.index < script_.sources().size(); file.index++) {
            if (std::filesystem::path(script_.sources()[file].path()).filename() == name) {
                return file;
            }
        }
        return {};
    }

    const Script& script_;
    std::set<FileId> seen_;
};

/// The offset from which a file's declarations come too late for `own`.
uint32_t horizon_in(IncludeGraph& graph, FileId file, FileId own) {
    if (!file || file == own || graph.way(own, file)) {
        return UINT32_MAX;
    }
    // Files are numbered in the order in which they are first read.
    return graph.way(file, own).value_or(file < own ? UINT32_MAX : 0);
}

/// Whether the file itself shows that the name needs `Halide::`, or may.
bool wants_qualified(const Text& text, std::string_view name) {
    const assist::Tokens& tokens = text.tokens();
    const std::vector<int> spaces = text.uses("Halide");
    const auto opens_for_all = [&](int use) { return tokens[use - 1].is("namespace") && tokens.open_after(use) < 0; };
    const auto qualifies = [&](int use) {
        return tokens[use + 1].is("::") && tokens.is_among(use + 2, "Func Var Expr");
    };
    const auto is_plain = [&](int use) { return !tokens[use - 1].is("::"); };
    return std::ranges::none_of(spaces, opens_for_all) && std::ranges::any_of(spaces, qualifies) &&
           std::ranges::none_of(text.uses(name), is_plain);
}

} // namespace

void confine_to_file(const Script& script, Sight& sight) {
    const FileId own = script.text().file();
    if (own == FileId{0}) {
        return;
    }
    IncludeGraph graph(script);
    std::map<FileId, uint32_t> horizons;
    std::set<std::string, std::less<>> hidden;
    std::erase_if(sight.variables, [&](const Sight::Variable& variable) {
        const FileId file = variable.declared.file;
        if (!horizons.contains(file)) {
            horizons[file] = horizon_in(graph, file, own);
        }
        if (variable.declared.begin < horizons[file]) {
            return false;
        }
        hidden.insert(variable.name);
        return true;
    });
    const auto is_hidden = [&](const auto& entry) {
        const std::string name = entry.second.substr(0, entry.second.find_first_of(".[-"));
        return hidden.contains(name) && !sight.find(name);
    };
    std::erase_if(sight.names.funcs, is_hidden);
    std::erase_if(sight.names.vars, is_hidden);
    std::erase_if(sight.names.buffers, is_hidden);
    std::erase_if(sight.plain_library_names,
                  [&](const std::string& name) { return wants_qualified(script.text(), name); });
}

} // namespace lw::edit
