#include "engine/front/syntax/project_syntax.h"

#include "engine/front/syntax/preprocessor.h"
#include "engine/pipeline/algorithm/rejection.h"

#include <algorithm>
#include <filesystem>

namespace lw::front {
namespace {

constexpr std::string_view source_endings[] = {".cpp", ".cc", ".cxx"};
/// What people put after a generator's name in that of its file.
constexpr std::string_view generator_suffixes[] = {"_generator", "", "_generators", "_gen", "Generator", "_halide"};

/// Whether the text has the word, and not only inside a longer one.
bool holds_word(std::string_view text, std::string_view word) {
    const auto is_letter = [&](size_t at) {
        return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
    };
    for (size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
        if (!is_letter(at - 1) && !is_letter(at + word.size())) {
            return true;
        }
    }
    return false;
}

bool registers(const Statements& list, std::string_view name) {
    return std::ranges::any_of(list, [&](const Statement* statement) {
        const auto* registration = statement->as<Statement::Registration>();
        const auto* inner = statement->as<Statement::Namespace>();
        return registration ? registration->name.text == name : inner && registers(inner->body, name);
    });
}

class UnitReader {
public:
    UnitReader(const FrontRequest& request, IsLibraryType is_library_type, Sources& sources, Syntax& syntax)
        : request_(request), is_library_type_(is_library_type), sources_(sources), syntax_(syntax) {}

    void read_project() {
        read(sources_.add(SourceFile(request_.path, request_.text)), syntax_);
        for (const std::string& path : request_.project.sources) {
            read_given(path);
        }
        find_stubs();
        // A document that only declares things may have its `main` or its generators in another source.
        const auto declares = [](const Statement* statement) { return statement->is_declaration(); };
        syntax_.is_program = syntax_.is_program || (std::ranges::any_of(syntax_.further, &Unit::is_program) &&
                                                    std::ranges::all_of(syntax_.top, declares));
    }

    const Unit* read_beside(FileId header, std::string_view word) {
        for (const std::string_view ending : source_endings) {
            const std::string path = std::filesystem::path(sources_[header].path()).replace_extension(ending);
            if (const Unit* unit = read_if_it_holds(path, {word})) {
                find_stubs();
                return unit;
            }
        }
        return nullptr;
    }

private:
    Unit& read(FileId file, Unit& unit) {
        const Preprocessed text = preprocess(request_, file, sources_, syntax_.spellings);
        unit.file = file;
        unit.includes_math_h = text.includes_math_h;
        if (const std::optional<Diagnostic> error = unclosed_brace(text.tokens, sources_)) {
            throw Rejection(*error);
        }
        parse(text.tokens, is_library_type_, syntax_, unit);
        for (const StubInclude& stub : text.stubs) {
            stubs_.emplace_back(&unit, stub);
        }
        return unit;
    }

    std::optional<std::string> text_of(const std::string& path) const {
        return request_.read_file ? request_.read_file(path) : std::nullopt;
    }

    void read_given(const std::string& path) {
        FileId file = find_source(sources_, path);
        if (file && (file == syntax_.file || std::ranges::count(syntax_.further, file, &Unit::file) != 0)) {
            return;
        }
        if (!file) {
            std::optional<std::string> text = text_of(path);
            if (!text) {
                throw Rejection({}, "cannot read the source file '{}'", path);
            }
            file = sources_.add(SourceFile(path, std::move(*text)));
        }
        read(file, syntax_.further.emplace_back());
    }

    /// A file that has been read already is a unit, or is included by one.
    const Unit* read_if_it_holds(const std::string& path, std::initializer_list<std::string_view> words) {
        std::optional<std::string> text = find_source(sources_, path) ? std::nullopt : text_of(path);
        if (!text || !std::ranges::all_of(words, [&](std::string_view word) { return holds_word(*text, word); })) {
            return nullptr;
        }
        return &read(sources_.add(SourceFile(path, std::move(*text))), syntax_.further.emplace_back());
    }

    const Unit* unit_that_registers(std::string_view name) const {
        const auto found =
            std::ranges::find_if(syntax_.further, [&](const Unit& unit) { return registers(unit.top, name); });
        return registers(syntax_.top, name) ? &syntax_ : found == syntax_.further.end() ? nullptr : &*found;
    }

    std::vector<std::string> places_of(const StubInclude& stub) const {
        std::vector<std::filesystem::path> folders{std::filesystem::path(sources_[stub.span.file].path()).parent_path(),
                                                   std::filesystem::path(request_.path).parent_path()};
        folders.insert(folders.end(), request_.project.include_folders.begin(), request_.project.include_folders.end());
        std::vector<std::string> paths;
        for (const std::filesystem::path& folder : folders) {
            for (const std::string_view suffix : generator_suffixes) {
                for (const std::string_view ending : source_endings) {
                    paths.push_back((folder / fmt::format("{}{}{}", stub.path, suffix, ending)).lexically_normal());
                }
            }
        }
        return paths;
    }

    const Unit* generator_of(const StubInclude& stub) {
        const std::string name = std::filesystem::path(stub.path).filename();
        const Unit* unit = unit_that_registers(name);
        for (const std::string& path : unit ? std::vector<std::string>{} : places_of(stub)) {
            if (!unit && read_if_it_holds(path, {name, "HALIDE_REGISTER_GENERATOR"})) {
                unit = unit_that_registers(name);
            }
        }
        if (!unit && syntax_.errors.empty()) {
            throw Rejection(stub.span, "this stub needs the generator '{}', which no source registers", name)
                .note({},
                      fmt::format("name its file as a further source, or keep it beside this one as {}_generator.cpp",
                                  name));
        }
        return unit;
    }

    /// A source that is found may include stubs in its turn.
    void find_stubs() {
        while (!stubs_.empty()) {
            const auto [includer, stub] = std::move(stubs_.front());
            stubs_.pop_front();
            if (const Unit* unit = generator_of(stub)) {
                includer->needs.push_back(unit);
            }
        }
    }

    const FrontRequest& request_;
    IsLibraryType is_library_type_;
    Sources& sources_;
    Syntax& syntax_;
    std::deque<std::pair<Unit*, StubInclude>> stubs_;
};

} // namespace

void read_syntax(const FrontRequest& request, IsLibraryType is_library_type, Sources& sources, Syntax& syntax) {
    UnitReader(request, is_library_type, sources, syntax).read_project();
    syntax.read_beside = [&, is_library_type](FileId header, std::string_view word) {
        return UnitReader(request, is_library_type, sources, syntax).read_beside(header, word);
    };
}

} // namespace lw::front
