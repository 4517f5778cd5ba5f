#include "app/window/history/version_keeper.h"

#include <utility>

namespace lw {

VersionKeeper::VersionKeeper() {
    thread_.setMaxThreadCount(1);
}

void VersionKeeper::change(const std::function<int()>& work) {
    thread_.start([this, work, document = documents_, current = currents_] {
        const int number = work();
        listed_ = list_versions(store_->history(), listed_);
        const auto deliver = [this, document, current, number, list = listed_] {
            if (document == documents_) {
                const VersionList before = std::exchange(list_, list);
                const bool is_current = number != 0 && current == currents_;
                list_.current = is_current ? number : before.current;
                list_.recent = is_current ? number : before.recent;
                emit changed();
            }
        };
        QMetaObject::invokeMethod(this, deliver, Qt::QueuedConnection);
    });
}

void VersionKeeper::open(const std::string& document, bool is_stored) {
    documents_++;
    list_ = {};
    emit changed();
    change([this, document, folder = is_stored ? HistoryStore::default_folder() : std::filesystem::path()] {
        store_.emplace(document, folder);
        listed_ = {};
        return 0;
    });
}

void VersionKeeper::rename(const std::string& document) {
    set_current(0);
    change([this, document, folder = HistoryStore::default_folder()] {
        const History old = store_->history();
        store_.emplace(document, folder);
        listed_ = {};
        store_->adopt(old);
        return 0;
    });
}

void VersionKeeper::record(const std::shared_ptr<const MeasuredResult>& measured, bool as_baseline) {
    change([this, measured, as_baseline] {
        const int number = store_->record(*measured);
        if (as_baseline) {
            store_->pin(number);
        }
        return number;
    });
}

void VersionKeeper::record_baseline(const Version& version) {
    change([this, version] {
        store_->pin(store_->record(version));
        return 0;
    });
}

void VersionKeeper::set_current(int number) {
    currents_++;
    list_.recent = number != 0 ? number : list_.recent;
    if (std::exchange(list_.current, number) != number) {
        emit changed();
    }
}

void VersionKeeper::pin(int number) {
    change([this, number] {
        store_->pin(number);
        return 0;
    });
}

void VersionKeeper::clear() {
    set_current(0);
    change([this] {
        store_->clear();
        return 0;
    });
}

} // namespace lw
