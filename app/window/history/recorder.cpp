#include "app/window/history/recorder.h"

#include "app/window/documents/document.h"
#include "app/window/main_window.h"

#include <QFileInfo>

#include <utility>

namespace lw {
namespace {

/// A time that has not settled is kept once it has been on show this long. The steps of a scrub or a slider are not.
constexpr std::chrono::milliseconds dwell_to_keep{700};

} // namespace

VersionRecorder::VersionRecorder(MainWindow& window, VersionKeeper& keeper) : window_(window), keeper_(keeper) {
    dwell_.setSingleShot(true);
    connect(&dwell_, &QTimer::timeout, this, &VersionRecorder::record_present);
    connect(&window.document(), &Document::replaced, this, &VersionRecorder::open_document);
    connect(&window.link(), &LiveLink::compared, this, &VersionRecorder::take_baseline);
    connect(&window.document(), &Document::file_used, this, &VersionRecorder::follow_name);
    connect(&window.link(), &LiveLink::measured, this, &VersionRecorder::take);
    connect(&window.link(), &LiveLink::submitted, this, [this] {
        dwell_.stop();
        present_.reset();
        wants_pin_ = false;
        keeper_.set_current(0);
    });
}

std::string VersionRecorder::document_key() const {
    const Document& document = window_.document();
    return (document.path().isEmpty() ? "unsaved:" + document.name() : QFileInfo(document.path()).canonicalFilePath())
        .toStdString();
}

void VersionRecorder::open_document() {
    if (std::exchange(is_timing_baseline_, false)) {
        window_.link().set_baseline(std::nullopt);
    }
    const std::optional<Document::Keeping>& keeping = window_.document().keeping();
    wanted_baseline_ = keeping ? keeping->baseline : std::nullopt;
    document_ = document_key();
    keeper_.open(document_, !keeping);
}

void VersionRecorder::seek_baseline() {
    if (keeper_.list().baseline != 0) {
        wanted_baseline_.reset();
    } else if (Request request = present_->lowered->request; request.text == *wanted_baseline_) {
        wanted_baseline_.reset();
        wants_pin_ = true;
    } else if (!std::exchange(is_timing_baseline_, true)) {
        request.text = *wanted_baseline_;
        window_.link().set_baseline(request);
    }
}

void VersionRecorder::take_baseline(const std::shared_ptr<const ComparedResult>& result) {
    if (present_ && !result->failure && result->before.lowered->request.text == wanted_baseline_) {
        wanted_baseline_.reset();
        keeper_.record_baseline({.when = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()),
                                 .request = result->before.lowered->request,
                                 .conditions = conditions_of(*present_),
                                 .run_ms = result->total.before_ms});
    }
}

void VersionRecorder::follow_name() {
    // A lesson goes on as it was, whatever copies of its text are saved.
    if (const std::string key = document_key(); key != document_ && !window_.document().keeping()) {
        document_ = key;
        keeper_.rename(key);
        record_present();
    }
}

void VersionRecorder::take(const std::shared_ptr<const MeasuredResult>& result) {
    if (!present_) {
        dwell_.start(dwell_to_keep);
    }
    present_ = result;
    if (wanted_baseline_) {
        seek_baseline();
    }
    if (result->settled || wants_pin_) {
        record_present();
    }
}

void VersionRecorder::record_present() {
    if (present_) {
        dwell_.stop();
        keeper_.record(present_, std::exchange(wants_pin_, false));
    }
}

void VersionRecorder::pin_present() {
    wants_pin_ = true;
    record_present();
}

} // namespace lw
