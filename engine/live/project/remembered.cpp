#include "engine/live/project/remembered.h"

#include "engine/live/system/files.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <xxhash.h>

#include <algorithm>

namespace lw {
namespace {

constexpr int choices_format = 1;

std::string absolute_path(const std::string& path) {
    std::error_code ignored;
    return std::filesystem::absolute(path, ignored).lexically_normal();
}

/// Empty if the user has no folder for state.
std::filesystem::path choices_file(const std::string& document) {
    std::error_code ignored;
    const std::string key = std::filesystem::weakly_canonical(document, ignored);
    const std::filesystem::path state = own_folder("XDG_STATE_HOME", ".local/state");
    return state.empty() ? state
                         : state / "projects" / fmt::format("{:016x}.json", XXH3_64bits(key.data(), key.size()));
}

/// An empty object if the file cannot be used at all.
nlohmann::json stored_choices(const std::filesystem::path& file) {
    try {
        nlohmann::json json = nlohmann::json::parse(read_file(file), nullptr, false);
        return json.contains("format") && json["format"].is_number_integer() ? json : nlohmann::json::object();
    } catch (const DataError&) {
        return nlohmann::json::object();
    }
}

/// The next start may be in another folder.
Bindings with_absolute_files(Bindings bindings) {
    for (auto& [name, value] : bindings) {
        std::error_code ignored;
        if (std::filesystem::path(value).has_extension() && std::filesystem::is_regular_file(value, ignored)) {
            value = absolute_path(value);
        }
    }
    return bindings;
}

} // namespace

bool has_same_choices(const Request& a, const Request& b) {
    return std::tie(a.project, a.bindings, a.generator, a.pipeline) ==
           std::tie(b.project, b.bindings, b.generator, b.pipeline);
}

Request recall_choices(const std::string& path) {
    const nlohmann::json json = stored_choices(choices_file(path));
    if (json.value("format", 0) != choices_format) {
        return {};
    }
    try {
        Request request;
        json.at("sources").get_to(request.project.sources);
        json.at("include_folders").get_to(request.project.include_folders);
        json.at("defines").get_to(request.project.defines);
        json.at("bindings").get_to(request.bindings);
        json.at("generator").get_to(request.generator);
        json.at("pipeline").get_to(request.pipeline);
        return request;
    } catch (const nlohmann::json::exception&) {
        return {};
    }
}

void remember_choices(const Request& request) {
    const std::filesystem::path file = choices_file(request.path);
    if (file.empty() || stored_choices(file).value("format", 0) > choices_format) {
        return;
    }
    std::error_code ignored;
    if (has_same_choices(request, {})) {
        std::filesystem::remove(file, ignored);
        return;
    }
    const nlohmann::json json{
        {"format", choices_format},           {"document", request.path},
        {"sources", request.project.sources}, {"include_folders", request.project.include_folders},
        {"defines", request.project.defines}, {"bindings", with_absolute_files(request.bindings)},
        {"generator", request.generator},     {"pipeline", request.pipeline}};
    std::filesystem::create_directories(file.parent_path(), ignored);
    write_atomically(file, {json.dump(1, ' ', false, nlohmann::json::error_handler_t::replace), "\n"});
}

Request with_remembered(Request given, const Request& remembered) {
    Project project = remembered.project;
    for (const auto list : {&Project::sources, &Project::include_folders}) {
        if (!(given.project.*list).empty()) {
            (project.*list).clear();
            std::ranges::transform(given.project.*list, std::back_inserter(project.*list), absolute_path);
        }
    }
    for (const std::string& definition : given.project.defines) {
        set_define(project, definition);
    }
    given.project = std::move(project);
    if (given.generator.empty() && given.pipeline == 0) {
        given.generator = remembered.generator;
        given.pipeline = remembered.pipeline;
    }
    // Those of another pipeline would not suit this one.
    if (given.generator == remembered.generator && std::max(given.pipeline, 1) == std::max(remembered.pipeline, 1)) {
        given.bindings.insert(remembered.bindings.begin(), remembered.bindings.end());
    }
    return given;
}

void set_define(Project& project, const std::string& definition) {
    const auto name_in = [](const std::string& text) { return text.substr(0, text.find_first_of("=(")); };
    const auto same = std::ranges::find(project.defines, name_in(definition), name_in);
    (same == project.defines.end() ? project.defines.emplace_back() : *same) = definition;
}

} // namespace lw
