#include "engine/live/history/shelf.h"

#include "engine/live/bindings/numbers.h"
#include "engine/live/system/files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <sys/file.h>
#include <xxhash.h>

#include <algorithm>
#include <system_error>

namespace lw {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr int history_format = 1;
constexpr size_t most_documents = 200;
/// So that no stored number can overflow as it counts on.
constexpr int highest_version_number = 1'000'000'000;

struct DamagedFile : std::exception {};

std::string file_text(Json json) {
    json["format"] = history_format;
    return json.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

/// The size as `--extents` takes it, or nothing for the automatic one.
std::string size_word(const SizeChoice& size) {
    std::vector<std::string> axes;
    axes.reserve(size.shape.size());
    for (const Axis& axis : size.shape) {
        axes.push_back(fmt::format("{}:{}", axis.min, axis.extent));
    }
    return size.kind == SizeChoice::Kind::Estimates ? "estimate" : fmt::format("{}", fmt::join(axes, ","));
}

Json version_json(const Version& version) {
    const Request& request = version.request;
    const RunConditions& conditions = version.conditions;
    return {{"when", version.when.time_since_epoch().count()},
            {"run_ms", version.run_ms},
            {"spread", version.spread},
            {"summary", version.summary},
            {"conditions",
             {{"size", conditions.size},
              {"inputs", conditions.inputs},
              {"target", conditions.target},
              {"pipeline", conditions.pipeline}}},
            {"request",
             {{"path", request.path},
              {"text", request.text},
              {"files", request.files},
              {"sources", request.project.sources},
              {"include_folders", request.project.include_folders},
              {"defines", request.project.defines},
              {"bindings", request.bindings},
              {"target", request.target},
              {"extents", size_word(request.size)},
              {"generator", request.generator},
              {"pipeline", request.pipeline}}}};
}

Request request_from(const Json& json) {
    Request request;
    json.at("path").get_to(request.path);
    json.at("text").get_to(request.text);
    json.at("files").get_to(request.files);
    // Older versions lack these.
    const auto list = [&](const char* name) { return json.value(name, std::vector<std::string>()); };
    request.project = {list("sources"), list("include_folders"), list("defines")};
    json.at("bindings").get_to(request.bindings);
    json.at("target").get_to(request.target);
    json.at("generator").get_to(request.generator);
    json.at("pipeline").get_to(request.pipeline);
    const auto extents = json.at("extents").get<std::string>();
    const std::optional<SizeChoice> size = extents.empty() ? SizeChoice{} : parse_size(extents);
    if (!size) {
        throw DamagedFile();
    }
    request.size = *size;
    return request;
}

Version version_from(const Json& json, int number) {
    const Json& conditions = json.at("conditions");
    const auto condition = [&](const char* name) { return conditions.at(name).get<std::string>(); };
    Version version{number,
                    std::chrono::sys_seconds(std::chrono::seconds(json.at("when").get<int64_t>())),
                    request_from(json.at("request")),
                    {condition("size"), condition("inputs"), condition("target"), condition("pipeline")},
                    json.at("run_ms").get<double>(),
                    json.at("spread").get<double>(),
                    json.at("summary").get<std::string>()};
    if (version.run_ms < 0) {
        throw DamagedFile();
    }
    return version;
}

/// Hands the file's content to `take`. If that is damaged, the file gets another name and the notice says so.
void read_or_set_aside(const fs::path& path, std::string& notice, const std::function<void(const Json&)>& take) {
    const auto set_aside = [&] {
        const std::string aside = fmt::format("{}.damaged", path.string());
        fs::rename(path, aside);
        notice = fmt::format("A damaged file of the history was set aside as {}", aside);
    };
    try {
        const Json json = Json::parse(read_file(path));
        if (json.at("format").get<int>() > history_format) {
            throw DataError(fmt::format("'{}' was written by a later release of Loopwright", path.string()));
        }
        take(json);
    } catch (const Json::exception&) {
        set_aside();
    } catch (const DamagedFile&) {
        set_aside();
    }
}

std::string version_file_name(int number) {
    return fmt::format("v{}.json", number);
}

std::optional<int> number_of_file(const fs::path& path) {
    const std::string stem = path.stem();
    const int number = stem.starts_with('v') ? parse_coordinate(stem.substr(1)).value_or(0) : 0;
    const bool is_ours = number > 0 && number < highest_version_number && path.filename() == version_file_name(number);
    return is_ours ? std::optional(number) : std::nullopt;
}

/// Another program may be deleting the same folders, so no failure here counts.
void forget_oldest_documents(const fs::path& root) {
    std::error_code ignored;
    std::vector<std::pair<fs::file_time_type, fs::path>> folders;
    for (const fs::directory_entry& entry : fs::directory_iterator(root, ignored)) {
        if (fs::exists(entry.path() / "index.json", ignored)) {
            folders.emplace_back(entry.last_write_time(ignored), entry.path());
        }
    }
    std::ranges::sort(folders, std::greater());
    for (size_t index = most_documents - 1; index < folders.size(); index++) {
        fs::remove_all(folders[index].second, ignored);
    }
}

} // namespace

HistoryShelf::HistoryShelf(const fs::path& root, std::string document)
    : document_(std::move(document)),
      folder_(root / fmt::format("{:016x}", XXH3_64bits(document_.data(), document_.size()))) {}

bool HistoryShelf::exists() const {
    std::error_code unreadable;
    return fs::exists(folder_, unreadable);
}

fs::path HistoryShelf::path_of(int number) const {
    return folder_ / version_file_name(number);
}

Descriptor HistoryShelf::lock() const {
    if (fs::create_directories(folder_)) {
        // It holds the user's sources.
        fs::permissions(folder_, fs::perms::owner_all);
        forget_oldest_documents(folder_.parent_path());
    }
    Descriptor folder(open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (!folder || TEMP_FAILURE_RETRY(flock(folder.get(), LOCK_EX)) != 0) {
        throw std::system_error(errno, std::generic_category(), fmt::format("cannot lock '{}'", folder_.string()));
    }
    return folder;
}

void HistoryShelf::load_version(int number, std::map<int, Filed>& found, std::string& notice) const {
    const std::string stamp = version_of_file(path_of(number));
    if (const auto known = filed_.find(number); known != filed_.end() && known->second.stamp == stamp) {
        found.insert(*known);
        return;
    }
    read_or_set_aside(path_of(number), notice, [&](const Json& json) {
        found.emplace(number, Filed{stamp, std::make_shared<const Version>(version_from(json, number))});
    });
}

void HistoryShelf::load(History& history) {
    History loaded{.notice = history.notice};
    filed_index_.clear();
    if (fs::exists(index_path())) {
        read_or_set_aside(index_path(), loaded.notice, [&](const Json& json) {
            json.at("baseline").get_to(loaded.baseline);
            loaded.last_number = std::clamp(json.at("last_number").get<int>(), 0, highest_version_number / 2);
            filed_index_ = index_text(loaded);
        });
    }
    std::map<int, Filed> found;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
        if (const std::optional<int> number = number_of_file(entry.path())) {
            loaded.last_number = std::max(loaded.last_number, *number);
            load_version(*number, found, loaded.notice);
        }
    }
    filed_ = std::move(found);
    for (const auto& [number, filed] : filed_) {
        loaded.versions.push_back(filed.version);
    }
    loaded.baseline = filed_.contains(loaded.baseline) ? loaded.baseline : 0;
    history = std::move(loaded);
}

std::string HistoryShelf::index_text(const History& history) const {
    return file_text({{"document", document_}, {"baseline", history.baseline}, {"last_number", history.last_number}});
}

void HistoryShelf::store(const History& history) {
    // Waiting for the disk would hold up the next run, and a file that a power cut damages is only set aside.
    constexpr Durability durability = Durability::Unsynced;
    std::map<int, Filed> stale = std::exchange(filed_, {});
    for (const std::shared_ptr<const Version>& version : history.versions) {
        Filed& filed = filed_[version->number] = stale[version->number];
        stale.erase(version->number);
        if (filed.version != version) {
            write_atomically(path_of(version->number), {file_text(version_json(*version))}, durability);
            filed = {version_of_file(path_of(version->number)), version};
        }
    }
    if (std::string index = index_text(history); index != filed_index_) {
        write_atomically(index_path(), {index}, durability);
        filed_index_ = std::move(index);
    }
    for (const auto& [number, filed] : stale) {
        fs::remove(path_of(number));
    }
}

} // namespace lw
