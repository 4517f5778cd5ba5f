#include "engine/live/history/history.h"
#include "engine/live/history/shelf.h"
#include "engine/live/history/summary.h"
#include "engine/live/project/request_files.h"
#include "engine/live/results.h"
#include "engine/live/system/files.h"

#include <algorithm>

namespace lw {
namespace {

bool is_same_version(const Version& a, const Version& b) {
    return a.conditions == b.conditions && has_same_source(a.request, b.request);
}

Version version_of(const MeasuredResult& measured) {
    return {.when = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()),
            .request = measured.lowered->request,
            .conditions = conditions_of(measured),
            .run_ms = measured.run_ms,
            .spread = measured.spread};
}

} // namespace

std::filesystem::path HistoryStore::default_folder() {
    const std::filesystem::path state = own_folder("XDG_STATE_HOME", ".local/state");
    return state.empty() ? state : state / "history";
}

HistoryStore::HistoryStore(const std::string& document, const std::filesystem::path& folder, size_t capacity)
    : shelf_(folder.empty() ? nullptr : std::make_shared<HistoryShelf>(folder, document)), capacity_(capacity) {
    // A document that is only looked at leaves no trace.
    if (shelf_ && shelf_->exists()) {
        change([] {});
    }
}

void HistoryStore::change(const std::function<void()>& work) {
    const auto on_disk = [&](const std::function<void()>& step) {
        try {
            if (shelf_) {
                step();
            }
        } catch (const std::runtime_error& error) {
            shelf_.reset();
            history_.notice = fmt::format("This history will be lost when the window closes: {}", error.what());
        }
    };
    Descriptor lock;
    on_disk([&] {
        lock = shelf_->lock();
        shelf_->load(history_);
    });
    work();
    on_disk([&] { shelf_->store(history_); });
}

int HistoryStore::record(const MeasuredResult& measured) {
    int number = 0;
    change([&] { number = add(version_of(measured), measured.settled); });
    return number;
}

int HistoryStore::record(Version version) {
    int number = 0;
    change([&] { number = add(std::move(version), true); });
    return number;
}

int HistoryStore::add(Version version, bool renews) {
    std::vector<std::shared_ptr<const Version>>& versions = history_.versions;
    const auto same = std::ranges::find_if(versions, [&](const auto& old) { return is_same_version(*old, version); });
    if (same != versions.end()) {
        if (renews) {
            Version renewed = **same;
            renewed.run_ms = version.run_ms;
            renewed.spread = version.spread;
            *same = std::make_shared<const Version>(std::move(renewed));
        }
        return (*same)->number;
    }
    version.number = ++history_.last_number;
    version.summary = versions.empty() ? "" : summarise_edit(versions.back()->request, version.request);
    versions.push_back(std::make_shared<const Version>(std::move(version)));
    trim();
    return history_.last_number;
}

void HistoryStore::trim() {
    std::vector<std::shared_ptr<const Version>>& versions = history_.versions;
    const auto is_spare = [&](const std::shared_ptr<const Version>& version) {
        return version->number != history_.baseline && version != history_.best(versions.back()->conditions);
    };
    const auto is_ordinary = [&](const std::shared_ptr<const Version>& version) {
        return is_spare(version) && version != history_.best(version->conditions);
    };
    while (versions.size() > std::max<size_t>(capacity_, 3)) {
        // Each stop of a slider is the best under conditions of its own, and must not crowd out what is recent.
        const auto older_half = versions.begin() + (std::ssize(versions) + 1) / 2;
        const auto ordinary = std::find_if(versions.begin(), older_half, is_ordinary);
        versions.erase(ordinary != older_half ? ordinary : std::find_if(versions.begin(), versions.end(), is_spare));
    }
}

void HistoryStore::pin(int number) {
    change([&] { history_.baseline = history_.find(number) ? number : 0; });
}

void HistoryStore::clear() {
    change([&] {
        history_.versions.clear();
        history_.baseline = 0;
    });
}

void HistoryStore::adopt(const History& other) {
    // It may be this store's own, which changes meanwhile.
    const std::vector<std::shared_ptr<const Version>> versions = other.versions;
    const int pinned = other.baseline;
    change([&] {
        for (const std::shared_ptr<const Version>& version : versions) {
            const int number = add(*version, false);
            history_.baseline = version->number == pinned ? number : history_.baseline;
        }
    });
}

} // namespace lw
