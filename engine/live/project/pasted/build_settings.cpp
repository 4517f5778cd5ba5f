#include "engine/live/project/pasted/build_settings.h"

#include "engine/front/assist/tokens.h"
#include "engine/target/target.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace lw::build {
namespace {

using Path = std::filesystem::path;

bool is_on_disk(const Path& path) {
    std::error_code ignored;
    return std::filesystem::exists(path, ignored);
}

void add_once(std::vector<std::string>& list, const std::string& word) {
    if (std::ranges::count(list, word) == 0) {
        list.push_back(word);
    }
}

} // namespace

bool is_parameter(const std::string& word) {
    const size_t equals = word.find('=');
    const auto is_of_name = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '.'; };
    return equals != 0 && equals != std::string::npos && std::ranges::all_of(word.substr(0, equals), is_of_name);
}

bool is_source_name(const std::string& word) {
    return !word.starts_with('-') && assist::is_listed(Path(word).extension().string(), ".cpp .cc .cxx .c++ .C .CPP") &&
           Path(word).has_extension();
}

Settings::Settings(const std::string& document) {
    std::error_code ignored;
    document_ = std::filesystem::absolute(document, ignored).lexically_normal();
}

bool Settings::names_document(const Words& words) const {
    return std::ranges::any_of(words, [&](const Path& path) { return path.filename() == document_.filename(); });
}

void Settings::leave_out(const std::string& words, const std::string& reason) {
    const auto same = std::ranges::find(result_.left_out, reason, &BuildCommand::Omission::reason);
    if (same == result_.left_out.end()) {
        result_.left_out.push_back({words, reason});
    } else if (fmt::format(" {} ", same->words).find(fmt::format(" {} ", words)) == std::string::npos) {
        same->words += " " + words;
    }
}

bool Settings::is_spelt_out(const std::string& words) {
    const std::string variable = variable_in(words);
    if (!variable.empty()) {
        leave_out(words, fmt::format("the value of {} is not known", variable));
    }
    return variable.empty();
}

Path Settings::find(const std::string& path) const {
    for (Path from = folder();; from = from.parent_path()) {
        if (const Path whole = (from / path).lexically_normal(); is_on_disk(whole)) {
            return whole.has_filename() || !whole.has_relative_path() ? whole : whole.parent_path();
        }
        if (!from.has_relative_path()) {
            return {};
        }
    }
}

void Settings::take_parameter(const std::string& word) {
    const std::string name = word.substr(0, word.find('='));
    if (name.starts_with("autoscheduler") || name == "auto_schedule" || name == "machine_params") {
        leave_out(word, no_autoscheduler);
    } else if (!is_spelt_out(word)) {
        return;
    } else if (!is_parameter(word)) {
        leave_out(word, "this is not NAME=VALUE");
    } else if (const std::string value = word.substr(name.size() + 1); value.empty()) {
        leave_out(word, "it has no value");
    } else if (name == "target") {
        const std::vector<std::string_view> targets = assist::pieces_of(value, ",");
        take_targets(Words(targets.begin(), targets.end()));
    } else {
        result_.bindings[name] = value;
    }
}

void Settings::take_generator(const std::string& name) {
    if (is_spelt_out(name)) {
        result_.generator = name;
    }
}

void Settings::take_targets(const Words& targets) {
    Words known;
    for (const std::string& text : targets) {
        const std::string spelt = text.starts_with("cmake") ? "host" + text.substr(5) : text;
        if (!is_spelt_out(text)) {
            continue;
        }
        if (const ParsedTarget parsed = parse_target(spelt); parsed.target) {
            known.push_back(spelt);
        } else {
            leave_out(text, parsed.error);
        }
    }
    std::ranges::stable_partition(known,
                                  [](const std::string& text) { return !why_cannot_run(*parse_target(text).target); });
    for (const std::string& text : known) {
        if (&text == &known.front()) {
            result_.target = text;
        } else {
            leave_out(text, "only one target is used at a time");
        }
    }
}

void Settings::take_feature(const std::string& feature) {
    if (is_spelt_out(feature)) {
        features_.push_back(feature);
    }
}

void Settings::take_source(const std::string& path) {
    if (names_document({path})) {
        return;
    }
    if (assist::is_listed(Path(path).filename().string(), "GenGen.cpp RunGenMain.cpp")) {
        leave_out(path, "Halide itself is built in");
    } else if (!is_spelt_out(path)) {
        return;
    } else if (const Path found = find(path); found.empty()) {
        leave_out(path, "not found in or above the document's folder");
    } else {
        add_once(result_.project.sources, found);
    }
}

void Settings::take_include_folder(const std::string& path) {
    const std::string words = "-I" + path;
    if (!is_spelt_out(words)) {
        return;
    }
    if (const Path found = find(path); found.empty()) {
        leave_out(words, "not found in or above the document's folder");
    } else if (is_on_disk(found / "Halide.h") || is_on_disk(found / "GenGen.cpp")) {
        leave_out(words, "Halide itself is built in");
    } else {
        add_once(result_.project.include_folders, found);
    }
}

void Settings::take_define(const std::string& definition) {
    if (!definition.empty() && is_spelt_out("-D" + definition)) {
        add_once(result_.project.defines, definition);
    }
}

void Settings::take_compiler_words(const Words& words) {
    for (size_t index = 0; index < words.size(); index++) {
        const std::string& word = words[index];
        const auto value_after = [&](std::string_view flag) {
            return word.size() > flag.size()  ? word.substr(flag.size())
                   : index + 1 < words.size() ? words[++index]
                                              : "";
        };
        const std::string flag = word.starts_with("-isystem")  ? "-isystem"
                                 : word.starts_with("-iquote") ? "-iquote"
                                                               : word.substr(0, 2);
        if (flag == "-I" || flag == "-isystem" || flag == "-iquote") {
            take_include_folder(value_after(flag));
        } else if (flag == "-D") {
            take_define(value_after(flag));
        } else if (flag == "-U") {
            const std::string name = value_after(flag);
            std::erase_if(result_.project.defines,
                          [&](const std::string& define) { return define.substr(0, define.find('=')) == name; });
        } else if (word == "-include") {
            leave_out(word + " " + value_after(word), "write an #include in the source instead");
        } else if (assist::is_listed(word, "-o -L -l -MF -MT -x")) {
            value_after(word);
        } else if (is_source_name(word)) {
            take_source(word);
        } else if (is_parameter(word)) {
            leave_out(word, "this stands in a compiler's command, not a generator's");
        } else if (!word.starts_with('-')) {
            is_spelt_out(word);
        }
    }
}

BuildCommand Settings::finish() {
    for (const std::string& feature : features_) {
        const std::string longer = fmt::format("{}-{}", result_.target.empty() ? "host" : result_.target, feature);
        if (const ParsedTarget parsed = parse_target(longer); parsed.target) {
            result_.target = longer;
        } else {
            leave_out(feature, parsed.error);
        }
    }
    return std::move(result_);
}

} // namespace lw::build
